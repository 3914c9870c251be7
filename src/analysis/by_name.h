/* The tree folded by name: the flat table, and the edges from callers to callees. */
#pragma once

#include "profile/profile.h"

/* Sums over some nodes, of thread time and as means over ranks. Inclusive figures leave out a node that lies inside
 * another of the same sum, so recursion counts once. What any of the nodes does not know is NaN. */
typedef struct {
    double time_ns, self_ns, calls;
    double in_calls_ns; /* what `calls` took, each from its begin to its end on its own thread */
    double slowest_ns;  /* the most that one of the nodes takes on one rank */
    double amount;      /* inclusive, and combined over ranks */
    uint32_t paths;
    bool calls_are_estimates;
} nl_total;

typedef struct {
    uint32_t caller, callee; /* names */
    nl_total total;
} nl_edge;

typedef struct {
    nl_total *names; /* one for each of the profile's */
    NL_ARRAY(nl_edge) edges;
} nl_by_name;

/* `metric` may be NL_NONE. False if out of memory. Free it either way. */
bool nl_by_name_make(nl_by_name *tables, const nl_profile *profile, uint32_t metric);

/* The same for the nodes that are `wanted`, or for all if that is NULL. */
bool nl_by_name_make_among(nl_by_name *tables, const nl_profile *profile, uint32_t metric, const bool *wanted);

void nl_by_name_free(nl_by_name *tables);

/* Whether the threshold would spare one of its nodes, or all of them together. */
bool nl_total_is_shown(const nl_total *total, double threshold_ns);
