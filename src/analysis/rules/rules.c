#include "analysis/rules/rules.h"

#include <stdlib.h>

#include "profile/query.h"

double nl_stakes_of(const nl_rule_context *context, nl_finding_kind kind)
{
    double sum = 0;
    NL_EACH (const nl_finding, finding, context->found.list.items, context->found.list.count)
        sum += finding->kind == kind ? finding->stake_ns : 0;
    return sum;
}

void *nl_zeroed_per_node(nl_rule_context *context, size_t item_size)
{
    void *items = nl_zeroed(context->profile->nodes.count, item_size);
    context->found.list.failed |= !items;
    return items;
}

uint32_t nl_place_of_activity(nl_rule_context *context, nl_activity activity, double *mean_ns)
{
    const nl_profile *profile = context->profile;
    double *sums_ns = nl_zeroed_per_node(context, sizeof *sums_ns);
    uint32_t most = 0;
    for (uint32_t i = 0; sums_ns && i < profile->nodes.count; i++) {
        uint32_t place = nl_owner_of(&context->found.code, i);
        sums_ns[place] += (double)nl_self_by_activity(profile, i, NL_ALL_RANKS).ns[activity];
        most = sums_ns[place] > sums_ns[most] ? place : most;
    }
    *mean_ns = sums_ns ? sums_ns[most] / profile->about.rank_count : 0;
    free(sums_ns);
    return most;
}
