/* Too few cores, time spent blocked, and memory that grows. */
#include <math.h>

#include "analysis/rules/rules.h"
#include "profile/query.h"
#include "tables/cores.h"
#include "tables/timeline.h"

#define LONG_BLOCKED 0.2 /* of the run */
#define LEAST_GROWTH_BYTES 16e6
#define LEAST_GROWTH 0.05 /* of what was resident */
#define RANKS_AS 0.2      /* of the run: it costs no time yet, but may end a longer run */
enum { PARTS = 8, PARTS_OF_SETTING_UP = 2, LEAST_SAMPLES = 16 * PARTS };

/* A rank that spins in MPI queues for a core too, and loses nothing by it. So the queue counts only as far as the work
 * needs a core, which it does not while it sleeps. */
void nl_find_no_core(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    if (!profile->cores.count || !nl_profile_is_whole_run(profile))
        return;
    const nl_cores *cores = profile->cores.items;
    double awake_ns = (double)(cores->cpu.sum + cores->queue.sum) / cores->rank_count;
    double asleep_ns = fmax(nl_node_mean(profile, profile->nodes.items, NL_TIME) - awake_ns, 0);
    double need = 1 - asleep_ns / nl_node_work(profile, profile->nodes.items).mean;
    nl_finding finding = nl_finding_of(NL_FOUND_NO_CORE, need * (double)cores->queue.max, 0);
    finding.rank = cores->queue.max_rank;
    if (finding.stake_ns >= NL_HEAVY * context->run_ns)
        nl_tell(context, finding);
}

/* What a late rank is blocked for has been told. */
void nl_find_blocked(nl_rule_context *context)
{
    nl_finding finding = nl_finding_of(NL_FOUND_BLOCKED, context->split.ns[NL_BLOCKED], 0);
    double untold_ns = finding.stake_ns;
    NL_EACH (const nl_finding, other, context->found.list.items, context->found.list.count)
        untold_ns -= other->kind == NL_FOUND_LATE && other->delay.activity == NL_BLOCKED ? other->stake_ns : 0;
    if (!(untold_ns >= LONG_BLOCKED * context->run_ns))
        return;
    finding.node = nl_place_of_activity(context, NL_BLOCKED, &finding.node_ns);
    nl_tell(context, finding);
}

/* The least in one part of the run, which what is allocated and freed again does not raise. */
static const nl_sample_totals *lowest_in(const nl_profile *profile, uint32_t part)
{
    uint32_t first = profile->sample_totals.count * part / PARTS,
             end = profile->sample_totals.count * (part + 1) / PARTS;
    const nl_sample_totals *lowest = &profile->sample_totals.items[first];
    for (const nl_sample_totals *totals = lowest; totals < profile->sample_totals.items + end; totals++)
        lowest = totals->resident_max < lowest->resident_max ? totals : lowest;
    return lowest;
}

/* Setting up takes memory in a few leaps. A leak adds some in every part of the run. */
void nl_find_growth(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    if (profile->sample_totals.count < LEAST_SAMPLES || !nl_profile_is_whole_run(profile))
        return;
    const nl_sample_totals *first = lowest_in(profile, PARTS_OF_SETTING_UP), *last = lowest_in(profile, PARTS - 1);
    double from = (double)first->resident_max, to = (double)last->resident_max;
    bool is_steady = from > 0 && to - from >= fmax(LEAST_GROWTH_BYTES, LEAST_GROWTH * from);
    for (uint32_t part = PARTS_OF_SETTING_UP + 1; is_steady && part < PARTS; part++) {
        double gain =
            (double)lowest_in(profile, part)->resident_max - (double)lowest_in(profile, part - 1)->resident_max;
        is_steady = gain >= (to - from) / PARTS / 3;
    }
    if (!is_steady)
        return;
    double mean_gain = (double)last->resident_sum / (last->waiting + last->working) -
                       (double)first->resident_sum / (first->waiting + first->working);
    nl_finding finding = nl_finding_of(NL_FOUND_GROWTH, RANKS_AS * context->run_ns, 0);
    finding.rank = mean_gain < 0.75 * (to - from) ? last->resident_max_rank : -1;
    finding.growth.from_bytes = from;
    finding.growth.to_bytes = to;
    finding.growth.ns = (double)(last - first) * (double)nl_interval_ns(profile->timeline.items->window.level);
    nl_tell(context, finding);
}
