/* What the library exports for the workers of a thread pool, who hear of a job's end only when they next wake. These
 * calls let the thread that started the job tell them the time of its end, and none of them waits. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "nestlog/record.h"

/* Where a worker finds the end of its job. It stays valid for the life of the process. */
typedef _Atomic uint64_t nl_job_end;

/* The calling worker takes up a job, which any number from 2 to 2^63 - 1 names; or with 0, leaves it. NULL if it cannot
 * be told of the end. */
NESTLOG_API nl_job_end *nestlog_private_join_job(uint64_t job);

/* The job ends now, for those of these workers that are still in it. NULL is passed over. */
NESTLOG_API void nestlog_private_end_job(uint64_t job, nl_job_end *_Atomic const *workers, size_t count);

/* As nestlog_end, for a worker whose job may end at any moment: the event ends no later than the job. */
NESTLOG_API nestlog_status nestlog_private_end_in_job(nestlog_id id);

/* If the calling worker's job has ended, this ends all its open events at that time, and returns true. */
NESTLOG_API bool nestlog_private_leave_ended_job(void);
