/* The items of a profile that say when things happened: moments, and steps. */
#ifndef NL_PROFILE_TIMELINE_H
#define NL_PROFILE_TIMELINE_H

#include "profile/sample_times.h"
#include "profile/stat.h"

typedef struct {
    uint64_t origin; /* the same on ranks whose clocks one init aligned, and 0 for a clock of the program's */
    nl_sample_window window;
} nl_timeline;

/* All ranks at one moment. One that had not started, or had ended, is in neither count. */
typedef struct {
    uint32_t waiting, working;
    uint64_t resident_sum, resident_max; /* bytes; 0 if they are not known */
    int32_t resident_max_rank;
} nl_sample_totals;

/* Ranks that had a path innermost at a moment. A kept rank has an occupancy of its own, and so have the others while
 * they are few; else those share one, whose rank is -1. A node's are sorted by `is_waiting`, moment, `is_kept` and
 * rank. */
typedef struct {
    uint16_t sample; /* its position in the window */
    bool is_waiting, is_kept;
    int32_t rank;
    uint32_t count;
} nl_occupancy;

enum { NL_FEW_RANKS = 4, NL_MOST_STEP_BINS = 512 };

/* The steps of one path. Times are sums over ranks. */
typedef struct {
    uint64_t count;         /* on the rank that made most */
    nl_span bins, children; /* in `step_bins` and `step_children` */
} nl_steps;

typedef struct {
    nl_u128 passes, time_ns;
    uint64_t max_ns, max_step;
    int32_t max_rank;
} nl_step_bin;

/* They are sorted by name. */
typedef struct {
    uint32_t name;
    nl_span times; /* in `step_times`, one for each bin */
} nl_step_child;

/* A bin holds 2 to this power of steps. */
static inline uint32_t nl_step_bin_bits(uint64_t steps)
{
    return steps > NL_MOST_STEP_BINS ? 64 - (uint32_t)__builtin_clzll((steps - 1) / NL_MOST_STEP_BINS) : 0;
}

static inline uint32_t nl_step_bin_count(uint64_t steps)
{
    return steps ? (uint32_t)((steps - 1) >> nl_step_bin_bits(steps)) + 1 : 0;
}

#endif
