/* Steps that become slower, and steps that stand out. */
#include <math.h>

#include "analysis/rules/rules.h"
#include "analysis/step_causes.h"
#include "tables/steps.h"

#define SLOWER 1.4
#define SUDDEN 0.5 /* of the whole change, between the bins on either side of it */
enum { LEAST_BINS = 3 };

static nl_span bins_between(uint32_t first, uint32_t end)
{
    return (nl_span){.first = first, .count = end - first};
}

/* The bin from which two levels fit the steps best. Spikes are smoothed away first. */
static uint32_t best_split(const nl_step_series *series)
{
    uint32_t count = series->bin_count, best = 0;
    double smooth[NL_MOST_STEP_BINS] = {0}, total = 0, before = 0, best_fit = 0;
    for (uint32_t i = 0; i < count; i++)
        total += smooth[i] = nl_step_median_ns(series, NULL, nl_bins_around(series, i));
    for (uint32_t split = 1; split + LEAST_BINS <= count; split++) {
        before += smooth[split - 1];
        double rise = (total - before) / (count - split) - before / split;
        double fit = rise * sqrt((double)split * (count - split));
        if (split >= LEAST_BINS && fit > best_fit) {
            best_fit = fit;
            best = split;
        }
    }
    return best;
}

/* The split that leaves the fewest bins on the wrong side of this time, which noise moves less than it does a fit. */
static uint32_t cleanest_split(const nl_step_series *series, double between_ns)
{
    uint32_t best = 0;
    int score = 0, best_score = 0;
    for (uint32_t split = 1; split + LEAST_BINS <= series->bin_count; split++) {
        score += nl_step_mean_ns(series, NULL, bins_between(split - 1, split)) < between_ns ? 1 : -1;
        if (split >= LEAST_BINS && (!best || score > best_score)) {
            best_score = score;
            best = split;
        }
    }
    return best;
}

/* The child that gains most, if that is half of what the step gains. */
static uint32_t slower_child(const nl_step_series *series, nl_span before, nl_span after, double gain_ns)
{
    uint32_t name = NL_NONE;
    double most_ns = gain_ns / 2;
    NL_EACH_IN (nl_step_child, child, series->profile->step_children, series->steps->children) {
        double own_ns = nl_step_median_ns(series, child, after) - nl_step_median_ns(series, child, before);
        name = own_ns >= most_ns ? child->name : name;
        most_ns = fmax(most_ns, own_ns);
    }
    return name;
}

static void tell_with_cause(nl_rule_context *context, nl_finding finding, const bool *is_slow)
{
    nl_step_map map;
    nl_step_map_make(&map, context->profile, finding.node);
    nl_step_cause cause = nl_step_cause_of(&map, &context->found.code, is_slow);
    finding.others[0] = cause.node;
    finding.rank = cause.rank;
    context->found.list.failed |= cause.failed;
    nl_tell(context, finding);
}

static void find_slowdown(nl_rule_context *context, uint32_t node, const nl_step_series *series)
{
    uint32_t split = best_split(series), count = series->bin_count;
    if (!split)
        return;
    nl_span before = bins_between(0, split), after = bins_between(split, count);
    double usual_ns = nl_step_median_ns(series, NULL, before), slow_ns = nl_step_median_ns(series, NULL, after);
    split = cleanest_split(series, (usual_ns + slow_ns) / 2);
    uint64_t step = nl_first_step(series, split);
    nl_finding finding =
        nl_finding_of(NL_FOUND_SLOWDOWN, (slow_ns - usual_ns) * (double)(series->steps->count - step), node);
    if (slow_ns < SLOWER * usual_ns || finding.stake_ns < NL_COSTLY * context->run_ns)
        return;
    double leap_ns = nl_step_median_ns(series, NULL, bins_between(split, split + LEAST_BINS)) -
                     nl_step_median_ns(series, NULL, bins_between(split - LEAST_BINS, split));
    if ((finding.steps.is_gradual = leap_ns < SUDDEN * (slow_ns - usual_ns))) {
        before = bins_between(0, NL_MAX(count / 16, LEAST_BINS));
        after = bins_between(count - before.count, count);
    }
    finding.steps.first[0] = step;
    finding.steps.usual_ns = nl_step_median_ns(series, NULL, before);
    finding.steps.slow_ns = nl_step_median_ns(series, NULL, after);
    finding.steps.child = slower_child(series, before, after, finding.steps.slow_ns - finding.steps.usual_ns);
    if (finding.steps.is_gradual)
        finding.stake_ns = (nl_step_mean_ns(series, NULL, bins_between(0, count)) - finding.steps.usual_ns) *
                           (double)series->steps->count;
    bool is_slow[NL_MOST_STEP_BINS] = {0};
    for (uint32_t bin = split; bin < count; bin++)
        is_slow[bin] = true;
    if (finding.steps.slow_ns >= SLOWER * finding.steps.usual_ns && finding.stake_ns >= NL_COSTLY * context->run_ns)
        tell_with_cause(context, finding, is_slow);
}

/* The time of a step, or of one child in it, beyond the usual, over the bins that have spikes. */
static double beyond_usual_ns(const nl_step_series *series, const nl_step_child *child, const bool *is_spike)
{
    double sum = 0;
    for (uint32_t bin = 0; bin < series->bin_count; bin++)
        if (is_spike[bin])
            sum += nl_step_mean_ns(series, child, bins_between(bin, bin + 1)) -
                   nl_step_median_ns(series, child, nl_bins_around(series, bin));
    return sum;
}

/* The child with the most of it, if that is a fifth. A child in which the other ranks only wait is not the cause. */
static uint32_t spiking_child(const nl_step_series *series, const bool *is_spike)
{
    const nl_profile *profile = series->profile;
    uint32_t name = NL_NONE;
    double most_ns = beyond_usual_ns(series, NULL, is_spike) / 5;
    NL_EACH_IN (nl_step_child, child, profile->step_children, series->steps->children) {
        double own_ns = beyond_usual_ns(series, child, is_spike);
        if (profile->names.items[child->name].meaning.activity == NL_IN_MPI)
            own_ns /= 4;
        if (most_ns > 0 && own_ns >= most_ns) {
            most_ns = own_ns;
            name = child->name;
        }
    }
    return name;
}

/* Nearly every step of that period, from the first on, must have been slow. A bin shows only one. */
static bool is_periodic(const nl_step_series *series, const nl_finding *spikes)
{
    uint64_t period = spikes->steps.period, first = spikes->steps.first[0], bin_steps = nl_first_step(series, 1);
    if (spikes->steps.count < 3 || period < 2)
        return false;
    uint64_t due = (series->steps->count - 1 - first) / NL_MAX(period, bin_steps) + 1;
    return 10 * spikes->steps.count >= 9 * due && (period <= bin_steps || spikes->steps.first[1] == first + period);
}

/* Only the spikes that are like the largest count, so that a hiccup of the machine does not hide their period. */
static void find_spikes(nl_rule_context *context, uint32_t node, const nl_step_series *series)
{
    double beyond_ns[NL_MOST_STEP_BINS] = {0}, largest_ns = 0;
    bool is_spike[NL_MOST_STEP_BINS] = {0};
    nl_find_spike_times(series, beyond_ns);
    for (uint32_t bin = 0; bin < series->bin_count; bin++)
        largest_ns = fmax(largest_ns, beyond_ns[bin]);
    nl_finding finding = nl_finding_of(NL_FOUND_SPIKES, 0, node);
    for (uint32_t bin = 0; bin < series->bin_count; bin++) {
        if (!(is_spike[bin] = beyond_ns[bin] > largest_ns / 3))
            continue;
        if (finding.steps.count++ < NL_LISTED_STEPS)
            finding.steps.first[finding.steps.count - 1] = series->bins[bin].max_step;
        finding.steps.period =
            nl_common_divisor(finding.steps.period, series->bins[bin].max_step - finding.steps.first[0]);
        finding.steps.slow_ns += (double)series->bins[bin].max_ns;
        finding.stake_ns += beyond_ns[bin];
    }
    if (finding.stake_ns < NL_COSTLY * context->run_ns)
        return;
    double count = (double)finding.steps.count;
    finding.steps.slow_ns /= count;
    finding.steps.usual_ns = finding.steps.slow_ns - finding.stake_ns / count;
    finding.steps.child = spiking_child(series, is_spike);
    if (!is_periodic(series, &finding))
        finding.steps.period = 0;
    tell_with_cause(context, finding, is_spike);
}

static void for_all_steps(nl_rule_context *context, void (*find)(nl_rule_context *, uint32_t, const nl_step_series *))
{
    for (uint32_t i = 0; i < context->profile->nodes.count; i++) {
        if (!context->profile->nodes.items[i].steps.count)
            continue;
        nl_step_series series = nl_step_series_of(context->profile, &context->profile->nodes.items[i]);
        find(context, i, &series);
    }
}

void nl_find_slowdowns(nl_rule_context *context)
{
    for_all_steps(context, find_slowdown);
}

void nl_find_spikes(nl_rule_context *context)
{
    for_all_steps(context, find_spikes);
}
