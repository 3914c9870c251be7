/* Statistics that merge. They do not hold their number of values, which the node has once for all of them.
 *
 * `scatter` is the sum of (x - y)^2 over all pairs of values, so the deviation is sqrt(scatter) / n. Merging it only
 * adds positive terms, and for whole values it is a whole number, which a file holds exactly. */
#pragma once

#include "profile/ranks.h"

/* Of whole numbers: nanoseconds or calls. */
typedef struct {
    nl_u128 sum;
    double scatter;
    uint64_t min, max;
    int32_t min_rank, max_rank;
} nl_stat;

/* Of a metric's amounts. */
typedef struct {
    double sum, scatter, min, max;
    int32_t min_rank, max_rank;
} nl_real_stat;

/* What a reader sees: statistics over all covered ranks, in which those that never entered are zeros. */
typedef struct {
    double sum, mean, stddev, min, max;
    int32_t min_rank, max_rank;
} nl_spread;

nl_stat nl_stat_of(uint64_t value, int32_t rank);
nl_real_stat nl_real_stat_of(double value, int32_t rank);

/* Either side may have no values. */
nl_stat nl_stat_merge(const nl_stat *a, uint64_t a_count, const nl_stat *b, uint64_t b_count);
nl_real_stat nl_real_stat_merge(const nl_real_stat *a, uint64_t a_count, const nl_real_stat *b, uint64_t b_count);

typedef struct {
    long double count, sum, scatter;
} nl_sums;

long double nl_scatter_merge(nl_sums a, nl_sums b);

/* sum / count, to the nearest whole number. */
nl_u128 nl_rounded_mean(nl_u128 sum, nl_u128 count);
