/* The recorder's side of rawdata/jobs.h. */
#pragma once

#include "rawdata/jobs.h"
#include "recorder/handler.h"

static inline nl_job_end *nl_job_end_of(const nl_handler *handler)
{
    return &((nl_block *)handler->tables[NL_NODES].entries[0] - 1)->job_end;
}

/* Whether the events that this thread has open are over, though it has yet to hear of that. Safe in a signal handler,
 * and from any thread. */
static inline bool nl_handler_is_idle(const nl_handler *handler)
{
    return nl_atomic_load(&handler->tables[NL_NODES].count) && nl_job_is_over(nl_atomic_load(nl_job_end_of(handler)));
}

/* For a reset. Needs the lock. */
void nl_jobs_forget_ended(void);
