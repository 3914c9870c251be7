#include "analysis/rules/culprits.h"

#include <math.h>
#include <stdlib.h>

#include "profile/query.h"
#include "tables/metadata.h"
#include "tables/rows.h"

#define EXPLAINS 0.6 /* of the extra work in a path */

/* Inclusive, and without waiting. */
typedef struct {
    double own_ns, others_ns;
    double extra_ns; /* of a late finding's ranks, or else of the others, summed over the paths that have any */
} work;

static nl_ranks ranks_of(const nl_rule_context *context, const nl_finding *finding)
{
    return nl_ranks_in(&context->found.ranges, finding->delay.ranks);
}

static uint32_t count_shared(nl_ranks few, nl_ranks many)
{
    uint32_t count = 0;
    NL_EACH (const nl_range, range, few.ranges, few.range_count)
        for (int32_t i = 0; i < range->count; i++)
            count += nl_ranks_has(many, range->first + i * range->stride);
    return count;
}

/* For each node. NULL if there is nothing to compare. */
static work *weigh(nl_rule_context *context, nl_finding *finding)
{
    const nl_profile *profile = context->profile;
    nl_ranks ranks = ranks_of(context, finding), kept = nl_kept_ranks(profile);
    uint32_t own_count = count_shared(kept, ranks), other_count = nl_ranks_count(kept) - own_count;
    finding->delay.own_ns = finding->delay.others_ns = NAN;
    double sign = finding->kind == NL_FOUND_LATE ? 1 : -1;
    work *nodes = own_count && other_count ? nl_zeroed_per_node(context, sizeof *nodes) : NULL;
    for (uint32_t i = profile->nodes.count; nodes && i--;) {
        const nl_node *node = &profile->nodes.items[i];
        double own_ns = 0, others_ns = 0;
        nl_span rows = nl_node_is_waiting(profile, i) ? (nl_span){0} : node->rows;
        NL_EACH_IN (nl_row, row, profile->rows, rows)
            *(nl_ranks_has(ranks, row->rank) ? &own_ns : &others_ns) += row->thread ? 0 : (double)row->self_ns;
        nodes[i].own_ns += own_ns / own_count;
        nodes[i].others_ns += others_ns / other_count;
        nodes[i].extra_ns += fmax(sign * (own_ns / own_count - others_ns / other_count), 0);
        if (!i)
            break;
        nodes[node->parent].own_ns += nodes[i].own_ns;
        nodes[node->parent].others_ns += nodes[i].others_ns;
        nodes[node->parent].extra_ns += nodes[i].extra_ns;
    }
    return nodes;
}

static uint32_t path_of_extra_work(const nl_rule_context *context, const work *nodes)
{
    const nl_profile *profile = context->profile;
    uint32_t path = 0;
    for (uint32_t i = 1; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].parent == path && nodes[i].extra_ns > EXPLAINS * nodes[path].extra_ns)
            path = i;
    return nl_owner_of(&context->found.code, path);
}

/* Ranks that never enter a path say nothing of how long it should take. */
static double mean_of_those_that_entered(const nl_rule_context *context, const nl_finding *finding, double mean_ns)
{
    const nl_profile *profile = context->profile;
    nl_ranks ranks = ranks_of(context, finding), kept = nl_kept_ranks(profile);
    uint32_t entered = 0;
    NL_EACH_IN (nl_row, row, profile->rows, profile->nodes.items[finding->node].rows)
        entered += !row->thread && !nl_ranks_has(ranks, row->rank);
    return mean_ns * (nl_ranks_count(kept) - count_shared(kept, ranks)) / NL_MAX(entered, 1);
}

/* By how much the mean of the finding's ranks exceeds that of the other kept ranks, in one node. */
static nl_split excess_in(const nl_rule_context *context, const nl_finding *finding, const nl_split *rows,
                          uint32_t node)
{
    const nl_profile *profile = context->profile;
    nl_ranks ranks = ranks_of(context, finding), kept = nl_kept_ranks(profile);
    double own_count = count_shared(kept, ranks), other_count = nl_ranks_count(kept) - own_count;
    nl_split excess = {0};
    NL_EACH_IN (nl_row, row, profile->rows, profile->nodes.items[node].rows) {
        double factor = nl_ranks_has(ranks, row->rank) ? 1 / own_count : -1 / other_count;
        for (int activity = 0; row->thread == 0 && activity < NL_ACTIVITIES; activity++)
            excess.ns[activity] += factor * rows[row - profile->rows.items].ns[activity];
    }
    return excess;
}

/* Without samples only the whole run knows its blocked time, which is then taken to be in the finding's path. */
static nl_activity activity_of_extra_work(nl_rule_context *context, const nl_finding *finding)
{
    nl_split *rows = nl_split_by_row(context->profile);
    context->found.list.failed |= !rows;
    if (!rows)
        return NL_COMPUTE;
    nl_split excess = excess_in(context, finding, rows, finding->node);
    if (isnan(excess.ns[NL_BLOCKED])) {
        excess.ns[NL_BLOCKED] = fmax(excess_in(context, finding, rows, 0).ns[NL_BLOCKED], 0);
        excess.ns[NL_COMPUTE] -= excess.ns[NL_BLOCKED];
    }
    excess.ns[NL_IN_MPI] = NAN;
    free(rows);
    return nl_main_activity(&excess);
}

void nl_find_extra_work(nl_rule_context *context, nl_finding *finding)
{
    work *nodes = weigh(context, finding);
    if (!nodes)
        return;
    finding->node = path_of_extra_work(context, nodes);
    finding->delay.own_ns = nodes[finding->node].own_ns;
    finding->delay.others_ns = mean_of_those_that_entered(context, finding, nodes[finding->node].others_ns);
    finding->delay.activity = activity_of_extra_work(context, finding);
    free(nodes);
}

void nl_find_missing_work(nl_rule_context *context, nl_finding *finding)
{
    work *nodes = weigh(context, finding);
    if (!nodes)
        return;
    finding->node = path_of_extra_work(context, nodes);
    finding->delay.own_ns = nodes->own_ns;
    finding->delay.others_ns = nodes->others_ns;
    free(nodes);
}

void nl_find_hosts(nl_rule_context *context, nl_finding *finding)
{
    const nl_profile *profile = context->profile;
    nl_ranks ranks = ranks_of(context, finding), kept = nl_kept_ranks(profile);
    nl_ranges united = {0};
    nl_span set = {0};
    uint32_t hosts = 0;
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count) {
        if (entry->kind != NL_META_HOST || nl_ranks_first_shared(nl_ranks_of(profile, entry->ranks), ranks) < 0)
            continue;
        nl_ranks_add_to(&united, &set, nl_ranks_of(profile, entry->ranks));
        hosts++;
    }
    nl_ranks there = nl_ranks_in(&united, set);
    uint32_t count = nl_ranks_count(there), kept_there = count_shared(kept, there);
    bool are_all_alike =
        kept_there == count_shared(kept, ranks) && (kept_there == count || finding->delay.at_work >= count / 2.0);
    bool are_all_there = !finding->delay.is_sample || finding->delay.at_work <= 1.5 * count;
    if (count > hosts && count < profile->about.rank_count && are_all_alike && are_all_there) {
        finding->delay.ranks = nl_ranks_copy(&context->found.ranges, there);
        finding->delay.hosts = hosts;
        finding->delay.is_sample = false;
    }
    context->found.ranges.failed |= united.failed;
    free(united.items);
}
