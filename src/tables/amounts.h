/* The inclusive amount of each metric in a path, over ranks. */
#pragma once

#include "profile/profile.h"

/* A metric's inclusive amount in a node. A node's amounts are sorted by metric. */
typedef struct nl_amount {
    uint32_t metric;
    nl_real_stat over_ranks;
} nl_amount;

/* Over all covered ranks. What is unknown is NaN, with rank -1. */
nl_spread nl_node_metric_spread(const nl_profile *profile, const nl_node *node, uint32_t metric);

/* Inclusive, and combined over ranks: a counter's sum, a gauge's maximum. NaN if unknown. */
double nl_node_metric(const nl_profile *profile, const nl_node *node, uint32_t metric);

/* The same by the metric's path; 0 if the profile has no such metric. */
double nl_node_metric_named(const nl_profile *profile, const nl_node *node, const char *path);

/* On the rank that has the most, or the mean where that is all there is. */
double nl_node_metric_most(const nl_profile *profile, const nl_node *node, uint32_t metric);

/* A counter's sum over ranks, less that of the node's children. */
double nl_node_metric_self(const nl_profile *profile, uint32_t index, uint32_t metric);

/* A counter's sum over ranks for each second of the slowest thread. NaN if it has no rate, or where no time passed. */
double nl_node_rate(const nl_profile *profile, const nl_node *node, uint32_t metric);

/* Whether any node has an amount of it. */
bool nl_profile_holds_metric(const nl_profile *profile, uint32_t metric);
