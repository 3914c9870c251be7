#include "analysis/step_causes.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/waiting.h"
#include "profile/query.h"
#include "tables/timeline.h"

#define EXPLAINS 0.6
#define ONE_RANK 0.7
enum { LEAST_SAMPLES = 3 };

/* The ranks that are in the loop at each sample. Returns their sum. */
static double count_ranks_in(const nl_profile *profile, uint32_t index, double *counts)
{
    double sum = 0;
    for (uint32_t i = index; i <= index + profile->nodes.items[index].descendants; i++) {
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, profile->nodes.items[i].occupancies) {
            counts[occupancy->sample] += occupancy->count;
            sum += occupancy->count;
        }
    }
    return sum;
}

/* Both the samples and the bins add up to the loop's time over all ranks, but for what comes before its first step. */
void nl_step_map_make(nl_step_map *map, const nl_profile *profile, uint32_t node)
{
    *map = (nl_step_map){.series = nl_step_series_of(profile, &profile->nodes.items[node]), .node = node};
    const nl_step_series *series = &map->series;
    double loop_ns = (double)profile->nodes.items[node].over_ranks[NL_TIME].sum, at_ns = -loop_ns;
    double ns_per_rank = loop_ns / fmax(count_ranks_in(profile, node, map->steps), 1);
    NL_EACH (const nl_step_bin, bin, series->bins, series->bin_count)
        at_ns += (double)bin->time_ns;
    for (uint32_t sample = 0, bin = 0; sample < NL_MOST_TIMELINE_SAMPLES; sample++) {
        double half_ns = map->steps[sample] * ns_per_rank / 2;
        for (at_ns += half_ns; bin < series->bin_count && at_ns >= (double)series->bins[bin].time_ns; bin++)
            at_ns -= (double)series->bins[bin].time_ns;
        map->steps[sample] = -1;
        if (half_ns > 0 && at_ns >= 0 && bin < series->bin_count) {
            double first = (double)nl_first_step(series, bin), end = (double)nl_first_step(series, bin + 1);
            map->steps[sample] = first + (end - first) * at_ns / (double)series->bins[bin].time_ns;
        }
        at_ns += half_ns;
    }
}

typedef struct {
    const nl_step_map *map;
    const nl_profile *profile;
    const bool *is_chosen;
} choice;

static bool is_in_chosen_bin(const choice *bins, uint32_t sample)
{
    double step = bins->map->steps[sample];
    uint64_t bin = step < 0 ? UINT64_MAX : (uint64_t)step >> nl_step_bin_bits(bins->map->series.steps->count);
    return bin < bins->map->series.bin_count && bins->is_chosen[bin];
}

static double blame_ns(const nl_profile *profile, const nl_occupancy *occupancy)
{
    nl_waiting own = nl_occupancy_waiting(profile, occupancy);
    return own.working_ns + own.caused_ns;
}

/* The steps that are chosen, for each that is not. */
static double share_of_steps(const choice *bins)
{
    const nl_step_series *series = &bins->map->series;
    double chosen = 0;
    for (uint32_t bin = 0; bin < series->bin_count; bin++)
        chosen += bins->is_chosen[bin] ? (double)(nl_first_step(series, bin + 1) - nl_first_step(series, bin)) : 0;
    return chosen / fmax((double)series->steps->count - chosen, 1);
}

/* `excess_ns` is zeroed scratch, for the loop's nodes from its own on. */
static uint32_t path_with_excess(const choice *bins, double *excess_ns)
{
    const nl_profile *profile = bins->profile;
    uint32_t top = bins->map->node, count = profile->nodes.items[top].descendants + 1, path = top;
    double share = share_of_steps(bins);
    for (uint32_t i = count; i--;) {
        const nl_node *node = &profile->nodes.items[top + i];
        double own_ns = 0;
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, node->occupancies)
            if (bins->map->steps[occupancy->sample] >= 0)
                own_ns += blame_ns(profile, occupancy) * (is_in_chosen_bin(bins, occupancy->sample) ? 1 : -share);
        excess_ns[i] += own_ns;
        if (i)
            excess_ns[node->parent - top] += excess_ns[i];
    }
    double least_ns = LEAST_SAMPLES * nl_timeline_interval_ns(profile) * profile->about.rank_count;
    if (excess_ns[0] < least_ns)
        return NL_NONE;
    for (uint32_t i = 1; i < count; i++)
        if (profile->nodes.items[top + i].parent == path && excess_ns[i] > EXPLAINS * excess_ns[0])
            path = top + i;
    return path;
}

static double chosen_blame_ns(const choice *bins, const nl_occupancy *occupancy)
{
    return is_in_chosen_bin(bins, occupancy->sample) ? blame_ns(bins->profile, occupancy) : 0;
}

/* The only rank that can have most of the blame at and below a node, by Boyer and Moore's majority vote. */
static int32_t majority_candidate(const choice *bins, const nl_node *top)
{
    int32_t rank = -1;
    double lead_ns = 0;
    NL_EACH (const nl_node, node, top, top->descendants + 1) {
        NL_EACH_IN (nl_occupancy, occupancy, bins->profile->occupancies, node->occupancies) {
            double ns = chosen_blame_ns(bins, occupancy);
            lead_ns += occupancy->rank == rank ? ns : -ns;
            if (lead_ns < 0) {
                rank = occupancy->rank;
                lead_ns = -lead_ns;
            }
        }
    }
    return rank;
}

static int32_t rank_with_blame(const choice *bins, uint32_t path)
{
    const nl_profile *profile = bins->profile;
    const nl_node *top = &profile->nodes.items[path];
    int32_t rank = majority_candidate(bins, top);
    double own_ns = 0, all_ns = 0;
    NL_EACH (const nl_node, node, top, top->descendants + 1) {
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, node->occupancies) {
            double ns = chosen_blame_ns(bins, occupancy);
            all_ns += ns;
            own_ns += occupancy->rank == rank ? ns : 0;
        }
    }
    return profile->about.rank_count > 1 && own_ns >= ONE_RANK * all_ns ? rank : -1;
}

nl_step_cause nl_step_cause_of(const nl_step_map *map, const nl_own_code *code, const bool *is_chosen)
{
    const nl_profile *profile = map->series.profile;
    nl_step_cause cause = {.node = NL_NONE, .rank = -1};
    if (!profile->sample_totals.count)
        return cause;
    choice bins = {.map = map, .profile = profile, .is_chosen = is_chosen};
    double *excess_ns = nl_zeroed(profile->nodes.items[map->node].descendants + 1, sizeof *excess_ns);
    uint32_t path = excess_ns ? path_with_excess(&bins, excess_ns) : NL_NONE;
    if (path != NL_NONE) {
        cause.rank = nl_profile_knows_mpi(profile) ? rank_with_blame(&bins, path) : -1;
        cause.node = nl_owner_of(code, path) > map->node ? nl_owner_of(code, path) : NL_NONE;
    }
    cause.failed = !excess_ns;
    free(excess_ns);
    return cause;
}

nl_step_cause nl_cause_of_bin(const nl_step_map *map, const nl_own_code *code, uint32_t bin)
{
    bool is_chosen[NL_MOST_STEP_BINS] = {0};
    is_chosen[bin] = true;
    return nl_step_cause_of(map, code, is_chosen);
}
