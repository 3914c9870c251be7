/* When a late rank was late, if that was not all through the run. */
#include <math.h>

#include "analysis/rules/culprits.h"
#include "analysis/step_causes.h"
#include "analysis/waiting.h"
#include "tables/timeline.h"

#define PART 0.75 /* of the run, or of the steps */
#define DENSER 4  /* the waiting in that part, than in the rest */

static void sum_caused(const nl_profile *profile, nl_ranks ranks, double *caused_ns)
{
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, node->occupancies)
            if (occupancy->rank >= 0 && nl_ranks_has(ranks, occupancy->rank))
                caused_ns[occupancy->sample] += nl_occupancy_waiting(profile, occupancy).caused_ns;
}

static double sum_of(const double *values, nl_span part)
{
    double sum = 0;
    NL_EACH (const double, value, values + part.first, part.count)
        sum += *value;
    return sum;
}

/* The stretch that is furthest above this level in all. */
static nl_span highest_stretch(const double *values, uint32_t count, double level)
{
    nl_span best = {0};
    double best_sum = 0, sum = 0;
    for (uint32_t i = 0, first = 0; i < count; i++) {
        sum += values[i] - level;
        if (sum > best_sum) {
            best_sum = sum;
            best = (nl_span){.first = first, .count = i + 1 - first};
        } else if (sum <= 0) {
            sum = 0;
            first = i + 1;
        }
    }
    return best;
}

/* False if the samples are in no loop's steps. */
static bool find_steps(const nl_profile *profile, nl_span samples, nl_finding *finding)
{
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        if (!profile->nodes.items[i].steps.count)
            continue;
        nl_step_map map;
        nl_step_map_make(&map, profile, i);
        double first = map.steps[samples.first], last = map.steps[samples.first + samples.count - 1];
        if (first < 0 || last < 0)
            continue;
        finding->delay.when = (nl_lateness){.from = floor(first), .to = floor(last)};
        finding->delay.when.unit = last - first < PART * (double)map.series.steps->count ? NL_IN_STEPS : NL_ALWAYS;
        return true;
    }
    return false;
}

void nl_find_when_late(nl_rule_context *context, nl_finding *finding)
{
    const nl_profile *profile = context->profile;
    uint32_t count = profile->sample_totals.count;
    double caused_ns[NL_MOST_TIMELINE_SAMPLES] = {0};
    sum_caused(profile, nl_ranks_in(&context->found.ranges, finding->delay.ranks), caused_ns);
    double all_ns = sum_of(caused_ns, (nl_span){.count = count});
    nl_span late = highest_stretch(caused_ns, count, all_ns / count);
    double inside_ns = sum_of(caused_ns, late);
    bool stands_out = late.count && late.count < PART * count && inside_ns >= PART * all_ns &&
                      inside_ns / late.count >= DENSER * (all_ns - inside_ns) / (count - late.count);
    if (!stands_out || find_steps(profile, late, finding))
        return;
    double interval_ns = nl_timeline_interval_ns(profile);
    double from_ns = (double)(profile->timeline.items->window.first + late.first) * interval_ns;
    finding->delay.when = (nl_lateness){.unit = NL_IN_TIME, .from = from_ns, .to = from_ns + late.count * interval_ns};
}
