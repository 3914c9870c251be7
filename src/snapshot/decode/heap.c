#include "snapshot/decode/heap.h"

#include <math.h>
#include <stdlib.h>

#include "profile/holder.h"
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
    uint64_t run_ticks = nl_ticks_between(nl_atomic_load(&totals->start_ticks), decoded->recording->now_ticks);
    uint64_t checkpoint = nl_checkpoint_at(run_ticks);
    decoded->heap.before_end = checkpoint == nl_checkpoint_at(run_ticks - run_ticks / 20) ? 1 : 2;
    for (nl_entries each = {.kind = NL_HEAP_HOLDERS}; nl_decoded_next(decoded, &each);) {
        const nl_recorded_holder *entry = each.entry;
        nl_decoded_holder holder = {.frame = (uint32_t)(entry->key >> 32),
                                    .bytes = {[NL_HEAP_AT_PEAK] = (double)nl_held_at_peak(entry, peak),
                                              [NL_HEAP_AT_END] = (double)nl_atomic_load(&entry->held),
                                              [NL_HEAP_ALLOCATED] = (double)nl_atomic_load(&entry->allocated)}};
        holder.history[0] = holder.bytes[NL_HEAP_AT_END];
        for (uint64_t age = 0; age < NL_KEPT_CHECKPOINTS; age++)
            holder.history[1 + age] = (double)nl_held_at_checkpoint(entry, checkpoint, age);
        if (holder.bytes[NL_HEAP_AT_PEAK] + holder.bytes[NL_HEAP_AT_END] + holder.bytes[NL_HEAP_ALLOCATED] > 0)
            NL_APPEND(&decoded->holders, holder);
    }
    return !decoded->holders.failed || nl_fail_memory(decoded->error);
}

/* --- Growth --- */

typedef double history[1 + NL_KEPT_CHECKPOINTS];

/* The place in the history up to which its change counts; or the oldest, unless it has gone one way again and again,
 * and in the second half of the run too. A late fall does not undo a growth, since a program may free everything as it
 * ends. */
static int end_of_trend(const history held, int before_end)
{
    enum { SECOND_HALF = 5 };
    int end = held[before_end] > fmax(held[0], held[NL_KEPT_CHECKPOINTS]) ? before_end : 0, trend = 0;
    for (int age = end; age < NL_KEPT_CHECKPOINTS; age++)
        trend += NL_COMPARE(held[age], held[age + 1]);
    int way = NL_COMPARE(trend, 0);
    bool is_steady = abs(trend) > 1 && way == NL_COMPARE(held[end], held[SECOND_HALF]) &&
                     way == NL_COMPARE(held[end], held[NL_KEPT_CHECKPOINTS]);
    return is_steady ? end : NL_KEPT_CHECKPOINTS;
}

/* For each node, the name of its holder. NULL if out of memory. */
static uint32_t *name_holders(const nl_profile *profile)
{
    uint32_t *names = nl_zeroed(profile->nodes.count, sizeof *names);
    for (uint32_t i = 0; names && i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        names[i] = nl_is_holder(profile, node) ? node->name : names[node->parent];
    }
    return names;
}

/* It is judged by name, since each of a function's call stacks may have only a sample or two, and one may take over
 * another's block. What falls steadily counts too, so that memory which only changes hands adds up to nothing. */
static bool find_growth(nl_decoded *decoded)
{
    const nl_profile *profile = decoded->builder.profile;
    uint32_t *names = name_holders(profile);
    history *of_name = names ? nl_zeroed(profile->names.count, sizeof *of_name) : NULL;
    if (!of_name) {
        free(names);
        return false;
    }
    NL_EACH (const nl_decoded_holder, holder, decoded->holders.items, decoded->holders.count)
        for (int age = 0; age <= NL_KEPT_CHECKPOINTS; age++)
            of_name[names[holder->node]][age] += holder->history[age];
    NL_EACH (nl_decoded_holder, holder, decoded->holders.items, decoded->holders.count)
        holder->bytes[NL_HEAP_GROWTH] =
            holder->history[end_of_trend(of_name[names[holder->node]], decoded->heap.before_end)] -
            holder->history[NL_KEPT_CHECKPOINTS];
    free(names);
    free(of_name);
    return true;
}

/* --- Amounts --- */

/* A node's parent comes before it in the builder. `inclusive` is zero before and after. */
static void add_amount(nl_decoded *decoded, nl_heap_amount amount, double *inclusive)
{
    const nl_profile *profile = decoded->builder.profile;
    uint32_t metric = nl_profile_find_metric(profile, nl_heap_paths[amount]);
    if (metric == NL_NONE)
        return;
    NL_EACH (const nl_decoded_holder, holder, decoded->holders.items, decoded->holders.count)
        inclusive[holder->node] += holder->bytes[amount];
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
    double *inclusive =
        find_growth(decoded) ? nl_zeroed(decoded->builder.profile->nodes.count, sizeof *inclusive) : NULL;
    if (!inclusive)
        return nl_fail_memory(decoded->error);
    for (nl_heap_amount amount = 0; amount < NL_HEAP_AMOUNTS; amount++)
        add_amount(decoded, amount, inclusive);
    free(inclusive);
    nl_decoded_sort_amounts(decoded);
    return !decoded->thread_amounts.failed || nl_fail_memory(decoded->error);
}
