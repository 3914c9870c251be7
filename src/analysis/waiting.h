/* Who kept whom waiting. At a timeline sample in which W ranks wait and K work, each of the K is blamed for W/K of the
 * interval. When none works, the waiting is transfer. Times are sums over ranks. */
#pragma once

#include "analysis/activities.h"
#include "tables/occupancy.h"

/* Whether it has timeline samples, and events in which ranks wait. */
bool nl_profile_knows_waiting(const nl_profile *profile);

/* Whether they are also enough to draw conclusions from. */
bool nl_timeline_is_long_enough(const nl_profile *profile);

typedef struct {
    double working_ns, caused_ns;
    double waiting_ns, transfer_ns; /* the second is part of the first */
} nl_waiting;

/* What the ranks of one occupancy did for its interval. */
nl_waiting nl_occupancy_waiting(const nl_profile *profile, const nl_occupancy *occupancy);

/* Of the node itself, without those below it. */
nl_waiting nl_node_waiting(const nl_profile *profile, const nl_node *node);
nl_waiting nl_run_waiting(const nl_profile *profile);

/* The waiting caused in these nodes, by what the late ranks were doing. */
nl_split nl_caused_by_activity(const nl_profile *profile, nl_span nodes);

/* The waiting caused in each node and below it, by all ranks; and by the main thread of each row. The caller frees
 * them. NULL if out of memory. */
double *nl_caused_by_node(const nl_profile *profile);
double *nl_caused_by_row(const nl_profile *profile);

/* A rank that is not kept is seen only at the timeline samples in which it was one of few. */
typedef struct {
    int32_t rank;
    bool is_kept;
    nl_waiting own;
} nl_rank_waiting;

typedef NL_ARRAY(nl_rank_waiting) nl_ranks_waiting;

/* Of every kept rank and all others that are seen, in the nodes that are `wanted`, or in all if that is NULL. The rank
 * that caused most comes first. */
nl_ranks_waiting nl_waiting_by_rank(const nl_profile *profile, const bool *wanted);
