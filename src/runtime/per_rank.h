/* The report of ranks that do not communicate. Each leaves its recording in the folder STEM.spool, and the last joins
 * them into the outputs. The callers are inside nl_guest_enter. */
#pragma once

#include "runtime/job.h"
#include "runtime/settings.h"

/* `mishap` is why ranks that meant to communicate cannot, or NULL. */
void nl_per_rank_report(const nl_job *job, const nl_settings *settings, const char *mishap, nl_error *error);

/* For a rank that exits without the finalize in which it would have met the others. It is an ending, unless all do. */
void nl_per_rank_exit(const nl_job *job, const nl_settings *settings);

/* At exit. Every rank has been through MPI_Finalize by then, so a set that was left before it will not grow. If it is
 * incomplete, one of its ranks writes the report of those that are there. */
void nl_per_rank_settle(const nl_settings *settings);
bool nl_per_rank_is_settled(void);
