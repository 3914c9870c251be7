#include "analysis/steps.h"

#define SPIKE 3 /* times the usual step */
enum { NEIGHBOURS = 4 };

nl_step_series nl_step_series_of(const nl_profile *profile, const nl_node *node)
{
    const nl_steps *steps = &profile->steps.items[node->steps.first];
    return (nl_step_series){.profile = profile,
                            .steps = steps,
                            .bins = &profile->step_bins.items[steps->bins.first],
                            .bin_count = steps->bins.count};
}

uint64_t nl_first_step(const nl_step_series *series, uint32_t bin)
{
    return NL_MIN((uint64_t)bin << nl_step_bin_bits(series->steps->count), series->steps->count);
}

double nl_step_mean_ns(const nl_step_series *series, const nl_step_child *child, nl_span bins)
{
    nl_u128 time_ns = 0, passes = 0;
    for (uint32_t i = bins.first; i < bins.first + bins.count; i++) {
        time_ns += child ? series->profile->step_times.items[child->times.first + i] : series->bins[i].time_ns;
        passes += series->bins[i].passes;
    }
    return (double)time_ns / (double)passes;
}

double nl_step_median_ns(const nl_step_series *series, const nl_step_child *child, nl_span bins)
{
    double means[NL_MOST_STEP_BINS] = {0};
    for (uint32_t i = 0; i < bins.count; i++)
        means[i] = nl_step_mean_ns(series, child, (nl_span){.first = bins.first + i, .count = 1});
    nl_sort(means, bins.count, sizeof *means, nl_compare_reals);
    return means[bins.count / 2];
}

nl_span nl_bins_around(const nl_step_series *series, uint32_t bin)
{
    uint32_t first = bin - NL_MIN(bin, NEIGHBOURS), end = NL_MIN(bin + NEIGHBOURS + 1, series->bin_count);
    return (nl_span){.first = first, .count = end - first};
}

uint64_t nl_common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A rank that is always slow has the longest step of every bin. So has a spike that comes more often than a bin is
 * wide, but then those steps have a period. */
static bool is_one_of_few(const nl_step_series *series, uint32_t bin)
{
    const nl_step_bin *own = &series->bins[bin];
    nl_span around = nl_bins_around(series, bin);
    uint32_t alike = 0;
    uint64_t period = 0;
    NL_EACH (const nl_step_bin, other, &series->bins[around.first], around.count) {
        if (other->max_ns < own->max_ns / 2)
            continue;
        alike++;
        period =
            nl_common_divisor(period, NL_MAX(other->max_step, own->max_step) - NL_MIN(other->max_step, own->max_step));
    }
    return 2 * alike <= around.count || period > 1;
}

/* The first step often sets things up, and the last lasts until its loop ends. */
double nl_spike_ns(const nl_step_series *series, uint32_t bin)
{
    const nl_step_bin *own = &series->bins[bin];
    double usual_ns = nl_step_median_ns(series, NULL, nl_bins_around(series, bin));
    bool is_at_an_end = own->max_step == 0 || own->max_step == series->steps->count - 1;
    bool is_spike = !is_at_an_end && (double)own->max_ns > SPIKE * usual_ns && is_one_of_few(series, bin);
    return is_spike ? (double)own->max_ns - usual_ns : 0;
}
