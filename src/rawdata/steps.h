/* The time of each step of the main thread, in bins that widen as the run goes on. */
#pragma once

#include "rawdata/block.h"

enum { NL_MAX_STEPPED_PATHS = 8, NL_MAX_STEP_CHILDREN = 16, NL_MOST_STEP_BINS = 512 };

/* Of one of the main thread's nodes. It has a block to itself. */
typedef struct {
    uint64_t key;                  /* node's index, 0 */
    _Atomic uint64_t count, began; /* the steps that have begun, and the last of them while it lasts */
    _Atomic int32_t children[NL_MAX_STEP_CHILDREN];
    struct nl_recorded_bin {
        _Atomic uint64_t ticks, max_ticks, max_step, child_ticks[NL_MAX_STEP_CHILDREN];
    } bins[NL_MOST_STEP_BINS];
} nl_recorded_steps;

/* A bin holds 2 to this power of steps. */
static inline uint32_t nl_step_bin_bits(uint64_t steps)
{
    return steps > NL_MOST_STEP_BINS ? 64 - (uint32_t)__builtin_clzll((steps - 1) / NL_MOST_STEP_BINS) : 0;
}

static inline uint32_t nl_step_bin_count(uint64_t steps)
{
    return steps ? (uint32_t)((steps - 1) >> nl_step_bin_bits(steps)) + 1 : 0;
}

#define NL_STEPS_BLOCK                                                                 \
    {                                                                                  \
        .entry_bytes = sizeof(nl_recorded_steps), .most_entries = NL_MAX_STEPPED_PATHS \
    }
