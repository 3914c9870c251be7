/* The times and calls of a profile, with the zeros of the ranks that never entered a path. Viewers and the public
 * getters all come here, so that they agree. */
#pragma once

#include "profile/profile.h"

/* The lowest covered rank that never entered the node, or -1. */
int32_t nl_first_absent_rank(const nl_profile *profile, const nl_node *node);

/* Of `count` values. */
nl_spread nl_spread_of(nl_real_stat stat, double count, bool has_extremes, bool has_deviation);
nl_spread nl_unknown_spread(void);

/* Over all covered ranks, exactly. */
nl_stat nl_node_stat(const nl_profile *profile, const nl_node *node, nl_quantity quantity);

/* The same as doubles. What is unknown is NaN, with rank -1. */
nl_spread nl_node_spread(const nl_profile *profile, const nl_node *node, nl_quantity quantity);
nl_spread nl_node_call_spread(const nl_node *node);

double nl_node_mean(const nl_profile *profile, const nl_node *node, nl_quantity quantity);

/* The time of the slowest thread of any rank, or the mean where that is all there is. */
double nl_node_elapsed_ns(const nl_profile *profile, const nl_node *node);

/* Self time, summed over all threads and ranks. */
nl_u128 nl_node_thread_self(const nl_profile *profile, uint32_t index);

/* The thread time of the slowest rank, or the mean where that is all there is. */
double nl_node_slowest_ns(const nl_profile *profile, const nl_node *node);

/* And not a subtree of it. */
bool nl_profile_is_whole_run(const nl_profile *profile);

/* The elapsed time of the run. */
double nl_profile_run_ns(const nl_profile *profile);

/* A time as a fraction of that, which is the base of every share. A sum over threads may be more than 1. */
double nl_profile_share(const nl_profile *profile, double ns);

/* NL_NONE if there is none. */
uint32_t nl_profile_find_metric(const nl_profile *profile, const char *path);

/* Whether any event counts as time in MPI. If none does, waiting cannot be told from work. */
bool nl_profile_knows_mpi(const nl_profile *profile);

/* Whether a thread other than the main one recorded anything. */
bool nl_profile_has_threads(const nl_profile *profile);
bool nl_profile_has_functions(const nl_profile *profile);
