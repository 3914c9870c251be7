/* Where the threads of a recovered job were, and for how long. A node has the main threads' position first. */
#pragma once

#include "profile/profile.h"

/* In a profile from a spool: the ranks whose main thread, or else a worker, had this path innermost, and the age of
 * that call. */
typedef struct nl_position {
    bool is_of_workers;
    nl_span ranks;
    uint64_t least_ns, most_ns;
} nl_position;

/* NULL if it has none. */
static inline const nl_position *nl_node_position(const nl_profile *profile, const nl_node *node, bool of_workers)
{
    NL_EACH_IN (nl_position, position, profile->positions, node->positions)
        if (position->is_of_workers == of_workers)
            return position;
    return NULL;
}
