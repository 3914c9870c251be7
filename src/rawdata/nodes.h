/* A thread's paths, and the times of their calls. */
#pragma once

#include "rawdata/block.h"

#define NL_MAX_DEPTH 1024
#define NL_ROOT_ID (-2)

/* Set in the parent's index of a node that only stands for a path of another thread, to hold what goes under it. */
#define NL_STAND_IN (UINT32_C(1) << 31)

/* A worker of a pool may sleep through the end of its job, so the thread that started the job stores the end for it.
 * All calls that the worker has open then count as having ended at that tick. A block's `job_end` is one of these: */
#define NL_NO_JOB 0
#define NL_JOB_WAS_RESET 1               /* it ended before the latest reset, so those calls do not count at all */
#define NL_JOB_ENDED (UINT64_C(1) << 63) /* plus the tick. Any value in between names a job that is under way */

static inline bool nl_job_is_over(uint64_t job_end)
{
    return job_end & NL_JOB_ENDED || job_end == NL_JOB_WAS_RESET;
}

/* One cache line. The squares are summed exactly, so the deviation worked out from them loses nothing. */
typedef struct {
    uint64_t key; /* parent's index, id */
    _Atomic uint64_t began, calls, ticks, min_ticks, max_ticks, squares_low, squares_high;
} nl_recorded_node;

static inline void nl_reset_node(void *entry, uint64_t now_ticks)
{
    nl_recorded_node *node = entry;
    _Atomic uint64_t *totals[] = {&node->calls, &node->ticks, &node->max_ticks, &node->squares_low,
                                  &node->squares_high};
    for (size_t i = 0; i < NL_COUNT(totals); i++)
        nl_atomic_store(totals[i], 0);
    nl_atomic_store(&node->min_ticks, UINT64_MAX);
    if (nl_atomic_load(&node->began) != NL_CLOSED)
        nl_atomic_store(&node->began, now_ticks);
}

#define NL_NODES_BLOCK                                                                               \
    {                                                                                                \
        .entry_bytes = sizeof(nl_recorded_node), .log2_per_block = 10, .most_entries = NL_MAX_PATHS, \
        .reset = nl_reset_node                                                                       \
    }
