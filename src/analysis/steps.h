/* How the time of a step changes over a run. Times are means over ranks. */
#pragma once

#include "profile/profile.h"
#include "tables/steps.h"

/* The steps of a node, which must have some. */
typedef struct {
    const nl_profile *profile;
    const nl_steps *steps;
    const nl_step_bin *bins;
    uint32_t bin_count;
} nl_step_series;

nl_step_series nl_step_series_of(const nl_profile *profile, const nl_node *node);

/* The first step of a bin; for the bin after the last, the number of steps. */
uint64_t nl_first_step(const nl_step_series *series, uint32_t bin);

/* The mean time of a step in these bins. With `child`, of that child in it. */
double nl_step_mean_ns(const nl_step_series *series, const nl_step_child *child, nl_span bins);

/* The median of the means of these bins, which a few slow ones do not move. */
double nl_step_median_ns(const nl_step_series *series, const nl_step_child *child, nl_span bins);

/* The bins around this one. */
nl_span nl_bins_around(const nl_step_series *series, uint32_t bin);

uint64_t nl_common_divisor(uint64_t a, uint64_t b);

/* For each bin: by how much its longest step passes those around it, if that makes it a spike; else 0. */
void nl_find_spike_times(const nl_step_series *series, double spike_ns[NL_MOST_STEP_BINS]);
