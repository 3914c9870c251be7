/* The passes of loops, and the routes that they took. */
#pragma once

#include "profile/profile.h"

typedef struct nl_loop {
    nl_u128 passes, time_ns; /* of all passes */
    uint64_t most_passes;    /* in one call */
    uint64_t pass_min_ns, pass_max_ns;
    nl_span routes; /* their passes add up to `passes`, less those on routes past the cap */
} nl_loop;

typedef struct nl_route {
    nl_u128 passes;
    nl_span children; /* the names of those that ran, ascending, in `route_names` */
} nl_route;

/* NULL if it has none. */
static inline const nl_loop *nl_node_loop(const nl_profile *profile, const nl_node *node)
{
    return node->loops.count ? &profile->loops.items[node->loops.first] : NULL;
}
