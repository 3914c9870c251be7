/* The *occupancy* of a node: which ranks had it innermost at each timeline sample. */
#pragma once

#include "profile/profile.h"

/* Ranks that had a path innermost at a sample. A kept rank has an occupancy of its own, and so have the others while
 * they are few; else those share one, whose rank is -1. A node's are sorted by activity, sample, `is_kept` and
 * rank. */
typedef struct nl_occupancy {
    uint16_t sample; /* its position in the window */
    nl_activity activity;
    bool is_kept;
    int32_t rank;
    uint32_t count;
} nl_occupancy;

static inline bool nl_is_waiting(const nl_occupancy *occupancy)
{
    return occupancy->activity == NL_IN_MPI;
}

enum { NL_FEW_RANKS = 4 };

/* Gives each occupancy the new position of its sample, and leaves out those for which that is NL_NONE. */
void nl_occupancy_move(nl_profile *profile, const uint32_t *moved_to);

/* How many pairs of a path and a sample have an occupancy by ranks that are not kept. */
uint64_t nl_occupancy_count_shared(const nl_profile *profile);
