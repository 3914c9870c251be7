#include "analysis/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/holder.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "tables/rows.h"

double nl_host_fullness(const nl_host_memory *host)
{
    return host->largest.limit_bytes ? (double)host->sum_bytes / (double)host->largest.limit_bytes : NAN;
}

const nl_host_memory *nl_fullest_host(const nl_profile *profile)
{
    const nl_host_memory *found = nl_host_of_largest_rank(profile);
    NL_EACH (const nl_host_memory, host, profile->host_memory.items, profile->host_memory.count)
        found = nl_host_fullness(host) > nl_host_fullness(found) ? host : found;
    return found;
}

double nl_mean_peak_of_others(const nl_profile *profile)
{
    double sum_bytes = 0, ranks = 0;
    NL_EACH (const nl_host_memory, host, profile->host_memory.items, profile->host_memory.count) {
        sum_bytes += (double)host->sum_bytes;
        ranks += host->rank_count;
    }
    return ranks > 1 ? (sum_bytes - (double)nl_host_of_largest_rank(profile)->largest.peak_bytes) / (ranks - 1) : NAN;
}

bool nl_is_heap_metric(const char *path)
{
    for (int amount = 0; path && amount < NL_HEAP_AMOUNTS; amount++)
        if (strcmp(path, nl_heap_paths[amount]) == 0)
            return true;
    return false;
}

bool nl_profile_has_heap(const nl_profile *profile)
{
    for (int amount = 0; amount < NL_HEAP_AMOUNTS; amount++)
        if (nl_node_metric_named(profile, profile->nodes.items, nl_heap_paths[amount]) > 0)
            return true;
    return false;
}

static double inclusive_bytes(const nl_profile *profile, const nl_node *node, uint32_t metric, int32_t rank)
{
    if (metric == NL_NONE)
        return 0;
    if (rank < 0)
        return nl_node_metric(profile, node, metric);
    uint32_t row = nl_main_row(profile, node, rank);
    return row == NL_NONE ? 0 : nl_row_metric(profile, &profile->rows.items[row], metric);
}

nl_holders nl_holders_on(const nl_profile *profile, int32_t rank)
{
    bool is_kept = rank >= 0 && nl_ranks_has(nl_kept_ranks(profile), rank);
    const nl_host_memory *host = nl_host_of_largest_rank(profile);
    nl_holders holders = {.rank = is_kept ? rank : -1,
                          .period_bytes = host ? (double)host->largest.exact_from_bytes : 0};
    if (!NL_RESERVE(&holders.of, profile->nodes.count))
        return holders;
    uint32_t metrics[NL_HEAP_AMOUNTS];
    for (int amount = 0; amount < NL_HEAP_AMOUNTS; amount++) {
        metrics[amount] = nl_profile_find_metric(profile, nl_heap_paths[amount]);
        holders.all.bytes[amount] = inclusive_bytes(profile, profile->nodes.items, metrics[amount], holders.rank);
    }
    nl_holder *of = holders.of.items;
    of[0] = holders.all;
    holders.of.count = profile->nodes.count;
    for (uint32_t i = 1; i < profile->nodes.count; i++) { /* a holder takes its part from the one above it */
        const nl_node *node = &profile->nodes.items[i];
        nl_holder *above = &of[of[node->parent].node];
        of[i] = (nl_holder){.node = node->amounts.count && nl_is_holder(profile, node) ? i : above->node};
        for (int amount = 0; of[i].node == i && amount < NL_HEAP_AMOUNTS; amount++) {
            of[i].bytes[amount] = inclusive_bytes(profile, node, metrics[amount], holders.rank);
            above->bytes[amount] -= of[i].bytes[amount];
        }
    }
    return holders;
}

static void add_bytes(nl_holder *sum, const nl_holder *part)
{
    for (int amount = 0; amount < NL_HEAP_AMOUNTS; amount++)
        sum->bytes[amount] += part->bytes[amount];
}

static bool has_any(const nl_holder *holder)
{
    return holder->bytes[NL_HEAP_AT_PEAK] != 0 || holder->bytes[NL_HEAP_AT_END] > 0 ||
           holder->bytes[NL_HEAP_ALLOCATED] > 0;
}

void nl_join_holders(nl_holders *holders, const nl_profile *profile, nl_heap_amount chooses_path)
{
    nl_holder *names = nl_zeroed(profile->names.count, sizeof *names);
    if (!names) {
        holders->of.failed = true;
        holders->of.count = 0;
        return;
    }
    NL_EACH (const nl_holder, own, holders->of.items, holders->of.count) {
        if (!has_any(own))
            continue;
        nl_holder *sum = &names[profile->nodes.items[own->node].name];
        if (!sum->paths++ || own->bytes[chooses_path] > holders->of.items[sum->node].bytes[chooses_path])
            sum->node = own->node;
        add_bytes(sum, own);
    }
    holders->of.count = 0;
    NL_EACH (const nl_holder, sum, names, profile->names.count)
        if (sum->paths)
            holders->of.items[holders->of.count++] = *sum;
    free(names);
}

nl_holder nl_largest_holder(const nl_holders *holders, nl_heap_amount amount)
{
    nl_holder largest = {0};
    NL_EACH (const nl_holder, holder, holders->of.items, holders->of.count)
        largest = holder->bytes[amount] > largest.bytes[amount] ? *holder : largest;
    return largest;
}

static int compare_holders(const void *left, const void *right)
{
    const nl_holder *a = left, *b = right;
    for (int amount = 0; amount < NL_HEAP_AMOUNTS; amount++)
        if (a->bytes[amount] != b->bytes[amount])
            return NL_COMPARE(b->bytes[amount], a->bytes[amount]);
    return NL_COMPARE(a->node, b->node);
}

/* Growth counts against all that is held, since there may be next to none. */
static bool stands_out(const nl_holder *holder, const nl_holder *all)
{
    const double large = 0.1, growing = 0.02;
    return holder->bytes[NL_HEAP_AT_END] > large * all->bytes[NL_HEAP_AT_END] ||
           holder->bytes[NL_HEAP_ALLOCATED] > large * all->bytes[NL_HEAP_ALLOCATED] ||
           holder->bytes[NL_HEAP_GROWTH] > growing * all->bytes[NL_HEAP_AT_PEAK];
}

nl_holder nl_keep_main_holders(nl_holders *holders, const nl_profile *profile)
{
    enum { MOST_BY_PEAK = 12 };
    const double least_share = 0.005, least_samples = 2; /* fewer say little */
    double least_bytes = fmax(least_share * holders->all.bytes[NL_HEAP_AT_PEAK], least_samples * holders->period_bytes);
    nl_join_holders(holders, profile, NL_HEAP_AT_PEAK);
    nl_sort(holders->of.items, holders->of.count, sizeof(nl_holder), compare_holders);
    nl_holder rest = {.node = NL_NONE};
    uint32_t kept = 0;
    NL_EACH (const nl_holder, holder, holders->of.items, holders->of.count) {
        bool is_large = holder->bytes[NL_HEAP_AT_PEAK] > least_bytes;
        if ((is_large && kept < MOST_BY_PEAK) || stands_out(holder, &holders->all))
            holders->of.items[kept++] = *holder;
        else
            add_bytes(&rest, holder);
    }
    holders->of.count = kept;
    return rest;
}
