/* The time of each step of a loop, and of its children, in bins that widen. */
#pragma once

#include "profile/profile.h"
#include "rawdata/steps.h"

/* The steps of one path. Times are sums over ranks. */
typedef struct nl_steps {
    uint64_t count;         /* on the rank that made most */
    nl_span bins, children; /* in `step_bins` and `step_children` */
} nl_steps;

typedef struct nl_step_bin {
    nl_u128 passes, time_ns;
    uint64_t max_ns, max_step;
    int32_t max_rank;
} nl_step_bin;

/* They are sorted by name. */
typedef struct nl_step_child {
    uint32_t name;
    nl_span times; /* in `step_times`, one for each bin */
} nl_step_child;

/* NULL if it has none. */
static inline const nl_steps *nl_node_steps(const nl_profile *profile, const nl_node *node)
{
    return node->steps.count ? &profile->steps.items[node->steps.first] : NULL;
}
