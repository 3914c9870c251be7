#include "analysis/by_name.h"

#include <math.h>
#include <stdlib.h>

#include "base/lookup.h"
#include "profile/query.h"
#include "tables/amounts.h"

/* *covered is the index past the last node that the total's inclusive figures hold already. */
static void add_node(nl_total *total, uint32_t *covered, const nl_profile *profile, uint32_t index, uint32_t metric)
{
    const nl_node *node = &profile->nodes.items[index];
    total->paths++;
    total->slowest_ns = fmax(total->slowest_ns, nl_node_slowest_ns(profile, node));
    total->self_ns += (double)nl_node_thread_self(profile, index) / profile->about.rank_count;
    total->calls += nl_node_mean(profile, node, NL_CALLS);
    total->in_calls_ns += (double)node->over_threads.sum / profile->about.rank_count;
    total->calls_are_estimates |= (node->unknown & NL_UNKNOWN_EXACT_CALLS) != 0;
    if (index < *covered)
        return;
    bool is_first = !*covered;
    *covered = index + node->descendants + 1;
    total->time_ns += nl_node_mean(profile, node, NL_THREAD_TIME);
    if (metric == NL_NONE)
        return;
    double amount = nl_node_metric(profile, node, metric);
    total->amount = is_first ? amount : nl_combine(profile->metrics.items[metric].is_gauge, total->amount, amount);
}

static uint32_t edge_between(nl_by_name *tables, nl_lookup *lookup, uint32_t caller, uint32_t callee)
{
    uint64_t pair = (uint64_t)caller << 32 | callee;
    for (nl_search search = nl_lookup_start(lookup, pair); nl_lookup_next(lookup, &search);)
        if (tables->edges.items[search.item].caller == caller && tables->edges.items[search.item].callee == callee)
            return search.item;
    if (!NL_RESERVE(&tables->edges, 1) || !nl_lookup_add(lookup, pair, tables->edges.count))
        return NL_NONE;
    tables->edges.items[tables->edges.count] = (nl_edge){.caller = caller, .callee = callee};
    return tables->edges.count++;
}

bool nl_by_name_make(nl_by_name *tables, const nl_profile *profile, uint32_t metric)
{
    return nl_by_name_make_among(tables, profile, metric, NULL);
}

bool nl_by_name_make_among(nl_by_name *tables, const nl_profile *profile, uint32_t metric, const bool *wanted)
{
    *tables = (nl_by_name){.names = nl_zeroed(profile->names.count, sizeof(nl_total))};
    uint32_t *name_covered = nl_zeroed(profile->names.count, sizeof(uint32_t));
    uint32_t *edge_covered = nl_zeroed(profile->nodes.count, sizeof(uint32_t));
    nl_lookup lookup = {0};
    bool done = tables->names && name_covered && edge_covered;
    for (uint32_t i = 0; done && i < profile->nodes.count; i++) {
        if (wanted && !wanted[i])
            continue;
        const nl_node *node = &profile->nodes.items[i];
        add_node(&tables->names[node->name], &name_covered[node->name], profile, i, metric);
        if (!i)
            continue;
        uint32_t edge = edge_between(tables, &lookup, profile->nodes.items[node->parent].name, node->name);
        if ((done = edge != NL_NONE))
            add_node(&tables->edges.items[edge].total, &edge_covered[edge], profile, i, metric);
    }
    free(name_covered);
    free(edge_covered);
    free(lookup.slots);
    return done;
}

void nl_by_name_free(nl_by_name *tables)
{
    free(tables->names);
    free(tables->edges.items);
}

bool nl_total_is_shown(const nl_total *total, double threshold_ns)
{
    return total->paths && fmax(total->slowest_ns, total->time_ns) >= threshold_ns;
}
