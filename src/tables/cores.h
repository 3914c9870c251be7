/* The CPU time of the main threads, their time in the run queue, and the time for which they were blocked. */
#pragma once

#include "profile/profile.h"
#include "rawdata/recording.h"

typedef struct nl_cores {
    uint32_t rank_count; /* of those whose kernel told */
    nl_stat cpu, queue;
    nl_u128 blocked_ns;
} nl_cores;

/* Of a kept rank. They are sorted by rank. */
typedef struct nl_core_row {
    int32_t rank;
    nl_core_use use;
} nl_core_row;
