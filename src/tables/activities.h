/* The parts of a node's self time, on the main threads, that are not of the activity that its name gives it. */
#pragma once

#include "profile/profile.h"

enum { NL_ALL_RANKS = -1 };

/* Summed over all ranks, or of one that is kept. A node's are sorted by rank and activity. */
typedef struct nl_activity_time {
    int32_t rank;
    uint32_t activity;
    nl_u128 ns;
} nl_activity_time;

typedef struct {
    nl_u128 ns[NL_ACTIVITIES];
} nl_activity_sums;

/* All of a node's self time, of one kept rank or summed over NL_ALL_RANKS. */
nl_activity_sums nl_self_by_activity(const nl_profile *profile, uint32_t index, int32_t rank);

/* Whether threads were sampled while they did not run, so that each path knows its time blocked and without a core. */
bool nl_profile_has_wall_samples(const nl_profile *profile);
