#include "snapshot/decode/heap.h"

#include <stdlib.h>

#include "profile/query.h"

bool nl_decode_holders(nl_decoded *decoded)
{
    const nl_block *block = nl_decoded_next_block(decoded, NL_HEAP, &(uint32_t){0});
    if (!block || !decoded->built_nodes.count)
        return true;
    const nl_recorded_heap *totals = (const void *)(block + 1);
    decoded->heap = (nl_decoded_heap){.peak_bytes = nl_atomic_load(&totals->held_at_peak),
                                      .peak_ticks = nl_atomic_load(&totals->peak_ticks),
                                      .period_bytes = nl_atomic_load(&totals->period_bytes)};
    uint64_t peak = nl_atomic_load(&totals->peak);
    uint64_t checkpoint =
        nl_checkpoint_at(nl_ticks_between(nl_atomic_load(&totals->start_ticks), decoded->recording->now_ticks));
    for (nl_entries each = {.kind = NL_HEAP_HOLDERS}; nl_decoded_next(decoded, &each);) {
        const nl_recorded_holder *entry = each.entry;
        nl_decoded_holder holder = {.frame = (uint32_t)(entry->key >> 32),
                                    .bytes = {[NL_HEAP_AT_PEAK] = nl_held_at_peak(entry, peak),
                                              [NL_HEAP_AT_END] = nl_atomic_load(&entry->held),
                                              [NL_HEAP_GROWTH] = nl_growth_of(entry, checkpoint),
                                              [NL_HEAP_ALLOCATED] = nl_atomic_load(&entry->allocated)}};
        if (holder.bytes[NL_HEAP_AT_PEAK] || holder.bytes[NL_HEAP_AT_END] || holder.bytes[NL_HEAP_ALLOCATED])
            NL_APPEND(&decoded->holders, holder);
    }
    return !decoded->holders.failed || nl_fail_memory(decoded->error);
}

/* A node's parent comes before it in the builder. `inclusive` is zero before and after. */
static void add_amount(nl_decoded *decoded, nl_heap_amount amount, double *inclusive)
{
    const nl_profile *profile = decoded->builder.profile;
    uint32_t metric = nl_profile_find_metric(profile, nl_heap_paths[amount]);
    NL_EACH (const nl_decoded_holder, holder, decoded->holders.items, metric == NL_NONE ? 0 : decoded->holders.count)
        inclusive[holder->node] += (double)holder->bytes[amount];
    for (uint32_t node = profile->nodes.count; node--; inclusive[node] = 0) {
        if (inclusive[node] == 0)
            continue;
        NL_APPEND(&decoded->thread_amounts,
                  ((nl_thread_amount){.node = node, .metric = metric, .amount = inclusive[node]}));
        if (node)
            inclusive[profile->nodes.items[node].parent] += inclusive[node];
    }
}

bool nl_add_heap_amounts(nl_decoded *decoded)
{
    if (!decoded->holders.count)
        return true;
    double *inclusive = nl_zeroed(decoded->builder.profile->nodes.count, sizeof *inclusive);
    if (!inclusive)
        return nl_fail_memory(decoded->error);
    for (nl_heap_amount amount = 0; amount < NL_HEAP_AMOUNTS; amount++)
        add_amount(decoded, amount, inclusive);
    free(inclusive);
    nl_decoded_sort_amounts(decoded);
    return !decoded->thread_amounts.failed || nl_fail_memory(decoded->error);
}
