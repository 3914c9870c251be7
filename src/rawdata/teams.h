/* The parallel regions that a thread has started on GCC's OpenMP runtime, summed by the node that they started in. */
#pragma once

#include "rawdata/block.h"

/* Of one region, or summed over many. */
typedef enum {
    NL_TEAM_ELAPSED,
    NL_TEAM_TIME,       /* that, for each of its threads */
    NL_TEAM_WAIT,       /* of all its threads at barriers, the last among them */
    NL_TEAM_LEAST_WAIT, /* of one thread */
    NL_TEAM_MOST_WAIT,
    NL_TEAM_UNTIMED, /* the elapsed time of regions with tasks, whose waits are not known. They are in no other */
    NL_TEAM_TIMES
} nl_team_time;

typedef struct {
    uint64_t key;                           /* node's index, 0 */
    _Atomic uint64_t regions, most_threads; /* the first counts those that have begun */
    _Atomic uint64_t ticks[NL_TEAM_TIMES], own_wait_ticks;
} nl_recorded_team;

#define NL_TEAMS_BLOCK                                                                             \
    {                                                                                              \
        .entry_bytes = sizeof(nl_recorded_team), .log2_per_block = 7, .most_entries = NL_MAX_PATHS \
    }
