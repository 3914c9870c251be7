/* Records the main thread's open path at each sample time. The first begin or end after that time still knows what was
 * open then, so this needs no thread and no signal. */
#pragma once

#include "recorder/handler.h"

/* Starts it anew. `init_ns` is the instant of init on this host's system clock, and `origin` names that instant.
 * The main thread follows when it is next brought up to date. */
nestlog_status nl_timeline_start(uint64_t origin, uint64_t init_ns);

/* These need the lock, and nl_process_publish after them. A reset keeps the sample times, and forgets the samples. */
void nl_timeline_plan_reset(void);
void nl_timeline_plan_new_clock(void);

/* Stops reading the resident memory. `own` is the calling thread's handler, or NULL. */
void nl_timeline_stop(const nl_handler *own);

/* The handler's copy of the plan has changed. */
void nl_timeline_follow_plan(nl_handler *handler);

/* The level `open` was innermost at every sample time since the last call and before `now`. */
void nl_timeline_record(nl_handler *handler, const nl_level *open, uint64_t now);

/* Before the top level changes. Returns whether it took time. */
static inline bool nl_timeline_catch_up(nl_handler *handler, uint64_t now)
{
    bool is_due = now >= handler->next_sample_ticks;
    if (is_due)
        nl_timeline_record(handler, handler->top, now);
    return is_due;
}

/* These need the lock, and come in the order of their times. The main thread was sampled in this frame at `at_ns`,
 * after `cpu_ns` of CPU time; or it was blocked in it between two instants. */
void nl_timeline_record_frame(uint32_t frame, uint64_t at_ns, uint64_t cpu_ns);
void nl_timeline_record_wait(uint32_t frame, uint64_t from_ns, uint64_t until_ns);

/* The first sample time after this instant, among those that are about `period_ns` apart or more. Needs the lock. */
uint64_t nl_timeline_next_time(uint64_t after_ns, uint64_t period_ns);
