/* Figures read from a profile. Viewers and the public getters all come here, so that they agree. */
#ifndef NL_PROFILE_QUERY_H
#define NL_PROFILE_QUERY_H

#include "profile/profile.h"

/* Over all covered ranks, exactly. */
nl_stat nl_node_stat(const nl_profile *profile, const nl_node *node, nl_quantity quantity);

/* The same as doubles. What is unknown is NaN, with rank -1. */
nl_spread nl_node_spread(const nl_profile *profile, const nl_node *node, nl_quantity quantity);
nl_spread nl_node_metric_spread(const nl_profile *profile, const nl_node *node, uint32_t metric);
nl_spread nl_node_call_spread(const nl_node *node);

double nl_node_mean(const nl_profile *profile, const nl_node *node, nl_quantity quantity);

/* Inclusive, and combined over ranks: a counter's sum, a gauge's maximum. NaN if unknown. */
double nl_node_metric(const nl_profile *profile, const nl_node *node, uint32_t metric);

/* A counter's sum over ranks, less that of the node's children. */
double nl_node_metric_self(const nl_profile *profile, uint32_t index, uint32_t metric);

/* The time of the slowest thread of any rank, or the mean where that is all there is. */
double nl_node_elapsed_ns(const nl_profile *profile, const nl_node *node);

/* A counter's sum over ranks for each second of the slowest thread. NaN for a gauge, or where no time passed. */
double nl_node_rate(const nl_profile *profile, const nl_node *node, uint32_t metric);

/* Self time, summed over all threads and ranks. */
nl_u128 nl_node_thread_self(const nl_profile *profile, uint32_t index);

/* The thread time of the slowest rank, or the mean where that is all there is. */
double nl_node_slowest_ns(const nl_profile *profile, const nl_node *node);

double nl_row_metric(const nl_profile *profile, const nl_row *row, uint32_t metric);

/* And not a subtree of it. */
bool nl_profile_is_whole_run(const nl_profile *profile);

/* Whether it was recovered from the spool of a job that was killed or still running. */
bool nl_profile_is_unfinished(const nl_profile *profile);

/* The elapsed time of the run. */
double nl_profile_run_ns(const nl_profile *profile);

/* A time as a fraction of that, which is the base of every share. A sum over threads may be more than 1. */
double nl_profile_share(const nl_profile *profile, double ns);

/* NL_NONE if there is none. */
uint32_t nl_profile_find_metric(const nl_profile *profile, const char *path);

/* Whether any node has an amount of it. */
bool nl_profile_holds_metric(const nl_profile *profile, uint32_t metric);

/* Whether any event counts as time in MPI. If none does, waiting cannot be told from work. */
bool nl_profile_knows_mpi(const nl_profile *profile);

/* Whether a thread other than the main one recorded anything. */
bool nl_profile_has_threads(const nl_profile *profile);
bool nl_profile_has_functions(const nl_profile *profile);

/* Those that passed through a function, on all ranks; NaN if they are not known. */
double nl_node_samples(const nl_profile *profile, const nl_node *node);

/* The first fact of a kind that holds on `rank`, or on any rank if that is -1; else NULL. */
const nl_metadata *nl_metadata_find(const nl_profile *profile, nl_metadata_kind kind, int32_t rank);

/* Its subject as a whole number, or 0 if it is none. */
double nl_metadata_number(const nl_profile *profile, const nl_metadata *entry);

#endif
