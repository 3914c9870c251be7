/* Memory that grows, a rank that holds far more than the others, and a host that is nearly full. */
#include <math.h>
#include <stdlib.h>

#include "analysis/memory.h"
#include "analysis/rules/rules.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "tables/timeline.h"

#define NOMINAL_STAKE 0.2 /* of the run: it costs no time yet, but may end a longer or larger run */
#define LEAST_GROWTH_BYTES 16e6
#define LEAST_GROWTH 0.05          /* of what was held */
#define LEAST_NS_BY_HEAP_ALONE 2e9 /* a shorter run may be all setting up */
#define EXPLAINS 0.2               /* of what the resident memory gained */
#define IN_SMALL_STEPS 0.6         /* of it */
#define LEAST_EXCESS_BYTES 100e6
#define FAR_MORE 1.5
#define NEARLY_FULL 0.9
enum { PARTS = 8, PARTS_OF_SETTING_UP = 2, MOST_IDLE_PARTS = 3, LEAST_SAMPLES = 16 * PARTS };

static void blame_holder(nl_finding *finding, const nl_holder *holder, double bytes)
{
    finding->node = holder->node;
    finding->memory.paths = holder->paths;
    finding->memory.held_bytes = bytes;
}

/* --- Growth --- */

/* The least from this part of the run on, which what is allocated and freed again does not raise. The last part has
 * only its own start, since the program may free everything as it ends. */
static const nl_sample_totals *lowest_from(const nl_profile *profile, uint32_t part)
{
    const nl_sample_totals *samples = profile->sample_totals.items;
    uint32_t count = profile->sample_totals.count;
    const nl_sample_totals *lowest = &samples[count * part / PARTS];
    for (const nl_sample_totals *totals = lowest; totals < samples + count - count / PARTS / 2; totals++)
        lowest = totals->resident_max < lowest->resident_max ? totals : lowest;
    return lowest;
}

/* The sum of the lasting rises between two samples, of which none counts for more than `most_bytes`. */
static double sum_of_rises(const nl_sample_totals *first, const nl_sample_totals *last, double most_bytes)
{
    double sum_bytes = 0;
    for (uint64_t level = last->resident_max; last-- > first; level = NL_MIN(level, last->resident_max))
        sum_bytes += fmin(fmax((double)level - (double)last->resident_max, 0), most_bytes);
    return sum_bytes;
}

static bool has_spike(const nl_sample_totals *first, const nl_sample_totals *last, double least_bytes)
{
    for (const nl_sample_totals *totals = first; totals < last; totals++)
        if ((double)totals->resident_max >= (double)last->resident_max + least_bytes)
            return true;
    return false;
}

/* Setting up takes memory in a few leaps. A leak adds some in every part of the run, but for those that a spike holds
 * up. */
static bool is_steady(const nl_profile *profile, const nl_sample_totals *first, const nl_sample_totals *last)
{
    double gain = (double)last->resident_max - (double)first->resident_max;
    uint32_t idle_parts = 0;
    for (uint32_t part = PARTS_OF_SETTING_UP + 1; part < PARTS; part++) {
        uint64_t own = lowest_from(profile, part)->resident_max - lowest_from(profile, part - 1)->resident_max;
        idle_parts += (double)own < gain / PARTS / 3;
    }
    bool is_in_small_steps = sum_of_rises(first, last, gain / PARTS) >= IN_SMALL_STEPS * gain;
    return !idle_parts || (idle_parts <= MOST_IDLE_PARTS && is_in_small_steps && has_spike(first, last, gain / 2));
}

static bool find_resident_growth(const nl_profile *profile, nl_finding *finding)
{
    const nl_sample_totals *first = lowest_from(profile, PARTS_OF_SETTING_UP), *last = lowest_from(profile, PARTS - 1);
    double from = (double)first->resident_max, to = (double)last->resident_max;
    if (from == 0 || to - from < fmax(LEAST_GROWTH_BYTES, LEAST_GROWTH * from) || !is_steady(profile, first, last))
        return false;
    double mean_gain = (double)last->resident_sum / (last->waiting + last->working) -
                       (double)first->resident_sum / (first->waiting + first->working);
    finding->rank = mean_gain < 0.75 * (to - from) ? last->resident_max_rank : -1;
    finding->memory.from_bytes = from;
    finding->memory.to_bytes = to;
    finding->memory.ns = (double)(last - first) * nl_timeline_interval_ns(profile);
    return true;
}

/* Names the holder that has gained most, on the finding's rank or else on the rank that has. Returns that rank's heap.
 */
static nl_holder name_grower(nl_rule_context *context, nl_finding *finding)
{
    const nl_profile *profile = context->profile;
    uint32_t metric = nl_profile_find_metric(profile, nl_heap_paths[NL_HEAP_GROWTH]);
    if (metric == NL_NONE)
        return (nl_holder){0};
    int32_t most = nl_node_metric_spread(profile, profile->nodes.items, metric).max_rank;
    nl_holders holders = nl_holders_on(profile, finding->rank >= 0 ? finding->rank : most);
    double ranks = holders.rank < 0 && finding->rank < 0 ? profile->about.rank_count : 1;
    nl_join_holders(&holders, profile, NL_HEAP_GROWTH);
    nl_holder grower = nl_largest_holder(&holders, NL_HEAP_GROWTH);
    if (holders.all.bytes[NL_HEAP_GROWTH] / ranks >= EXPLAINS * (finding->memory.to_bytes - finding->memory.from_bytes))
        blame_holder(finding, &grower, grower.bytes[NL_HEAP_GROWTH] / ranks);
    context->found.list.failed |= holders.of.failed;
    free(holders.of.items);
    return holders.all;
}

/* The heap may show it where the resident memory does not, which is read only as events begin and end. */
void nl_find_growth(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    nl_finding finding = nl_finding_of(NL_FOUND_GROWTH, NOMINAL_STAKE * context->run_ns, 0);
    if (!nl_profile_is_whole_run(profile))
        return;
    bool resident_grows = profile->sample_totals.count >= LEAST_SAMPLES && find_resident_growth(profile, &finding);
    nl_holder heap = name_grower(context, &finding);
    bool heap_grows = fmin(finding.memory.held_bytes, heap.bytes[NL_HEAP_GROWTH]) >=
                      fmax(LEAST_GROWTH_BYTES, LEAST_GROWTH * heap.bytes[NL_HEAP_AT_PEAK]);
    if (resident_grows || (heap_grows && context->run_ns >= LEAST_NS_BY_HEAP_ALONE))
        NL_APPEND(&context->found.list, finding);
}

/* --- Peaks --- */

/* Takes from what each holds at the peak its mean on the other ranks. */
static void keep_excess(nl_holders *own, const nl_profile *profile)
{
    nl_holders all = nl_holders_on(profile, -1);
    for (uint32_t i = 0; i < NL_MIN(own->of.count, all.of.count); i++) {
        double *bytes = &own->of.items[i].bytes[NL_HEAP_AT_PEAK];
        *bytes -= (all.of.items[i].bytes[NL_HEAP_AT_PEAK] - *bytes) / (profile->about.rank_count - 1);
    }
    own->of.failed |= all.of.failed;
    free(all.of.items);
}

/* The holder that has most on this rank at its peak: in all, or beyond its mean on the others. */
static void name_holder(nl_rule_context *context, nl_finding *finding, bool goes_by_excess, double least_bytes)
{
    const nl_profile *profile = context->profile;
    nl_holders own = nl_holders_on(profile, finding->rank);
    if (goes_by_excess)
        keep_excess(&own, profile);
    nl_join_holders(&own, profile, NL_HEAP_AT_PEAK);
    nl_holder largest = nl_largest_holder(&own, NL_HEAP_AT_PEAK);
    if (own.rank >= 0 && largest.bytes[NL_HEAP_AT_PEAK] >= least_bytes)
        blame_holder(finding, &largest, largest.bytes[NL_HEAP_AT_PEAK]);
    context->found.list.failed |= own.of.failed;
    free(own.of.items);
}

static nl_finding finding_on(const nl_rule_context *context, nl_finding_kind kind, const nl_host_memory *host)
{
    nl_finding finding = nl_finding_of(kind, NOMINAL_STAKE * context->run_ns, 0);
    finding.rank = host->largest.rank;
    finding.memory.host = host;
    return finding;
}

void nl_find_large_rank(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    const nl_host_memory *host = nl_host_of_largest_rank(profile);
    double others_bytes = nl_mean_peak_of_others(profile);
    if (isnan(others_bytes) || !nl_profile_is_whole_run(profile))
        return;
    double excess_bytes = (double)host->largest.peak_bytes - others_bytes;
    if (excess_bytes < fmax(LEAST_EXCESS_BYTES, (FAR_MORE - 1) * others_bytes))
        return;
    nl_finding finding = finding_on(context, NL_FOUND_LARGE_RANK, host);
    name_holder(context, &finding, true, EXPLAINS * excess_bytes);
    finding.stake_ns *= excess_bytes / (double)host->largest.peak_bytes; /* a small excess is common */
    NL_APPEND(&context->found.list, finding);
}

void nl_find_full_host(nl_rule_context *context)
{
    const nl_host_memory *host = nl_fullest_host(context->profile);
    if (!host || !(nl_host_fullness(host) >= NEARLY_FULL) || !nl_profile_is_whole_run(context->profile))
        return;
    nl_finding finding = finding_on(context, NL_FOUND_FULL_HOST, host);
    name_holder(context, &finding, false, 0);
    NL_APPEND(&context->found.list, finding);
}
