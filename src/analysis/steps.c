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

static double beyond_usual_ns(const nl_step_series *series, uint32_t bin)
{
    double longest_ns = (double)series->bins[bin].max_ns;
    double usual_ns = nl_step_median_ns(series, NULL, nl_bins_around(series, bin));
    return longest_ns > SPIKE * usual_ns && is_one_of_few(series, bin) ? longest_ns - usual_ns : 0;
}

/* A rank that is late at the end of one step keeps the others waiting in their next. */
static bool is_echo(const nl_step_series *series, const double *spike_ns, uint32_t bin)
{
    const nl_step_bin *own = &series->bins[bin];
    return bin && spike_ns[bin - 1] > spike_ns[bin] / 2 && own[-1].max_step + 1 == own->max_step &&
           own[-1].max_rank != own->max_rank;
}

/* Whether the two spikes that are nearest to the first or the last bin lead to it in even strides. */
static bool keeps_the_beat(const nl_step_series *series, const double *spike_ns, uint32_t end)
{
    uint64_t steps[3] = {series->bins[end].max_step};
    uint32_t count = 1;
    for (uint32_t distance = 1; distance < series->bin_count && count < NL_COUNT(steps); distance++) {
        uint32_t bin = end ? end - distance : distance;
        if (spike_ns[bin] > spike_ns[end] / 3)
            steps[count++] = series->bins[bin].max_step;
    }
    return count == NL_COUNT(steps) && steps[0] - steps[1] == steps[1] - steps[2];
}

/* The first step often sets things up, and the last lasts until its loop ends. */
void nl_find_spike_times(const nl_step_series *series, double spike_ns[NL_MOST_STEP_BINS])
{
    uint32_t last = series->bin_count - 1;
    for (uint32_t bin = 0; bin <= last; bin++) {
        spike_ns[bin] = beyond_usual_ns(series, bin);
        if (is_echo(series, spike_ns, bin))
            spike_ns[bin] = 0;
    }
    if (series->bins[0].max_step == 0 && !keeps_the_beat(series, spike_ns, 0))
        spike_ns[0] = 0;
    if (series->bins[last].max_step == series->steps->count - 1 && !keeps_the_beat(series, spike_ns, last))
        spike_ns[last] = 0;
}
