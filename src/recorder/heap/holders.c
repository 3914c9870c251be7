#include "recorder/heap/holders.h"

#include <assert.h>

#include "recorder/pair_map.h"
#include "recorder/storage/store.h"

/* Entries are added under the process's lock, and changed under the heap's. */
static nl_pair_map table;
static nl_recorded_holder *unknown;
static nl_recorded_heap *totals;

/* A copy, since the heap's lock does not guard the process's. Before there is one, all happens at tick 0. */
static nl_clock own_clock;
static bool has_clock;

static bool register_metrics(void)
{
    static const char *const words[NL_HEAP_AMOUNTS][2] = {
        [NL_HEAP_AT_PEAK] = {"Heap at its peak", "Held when the rank's heap was largest; small blocks are estimated"},
        [NL_HEAP_AT_END] = {"Heap at the end", "Held when the report was made; small blocks are estimated"},
        [NL_HEAP_GROWTH] = {"Heap growth",
                            "Gained step by step since the first quarter of the run; negative if given up"},
        [NL_HEAP_ALLOCATED] = {"Allocated", "All that was allocated, freed or not; small blocks are estimated"}};
    bool done = true;
    for (int i = 0; i < NL_HEAP_AMOUNTS; i++)
        done &= nestlog_describe(nestlog_counter(nl_heap_paths[i], "B"), words[i][0], words[i][1]) == NESTLOG_OK;
    return done;
}

static void take_up_clock(uint64_t start_ticks)
{
    own_clock = nl_process.shared.clock;
    has_clock = true;
    nl_atomic_store(&totals->start_ticks, start_ticks);
}

bool nl_holders_start(void)
{
    if (!table.slots)
        nl_pair_map_init(&table);
    if (!totals && register_metrics() && (unknown = nl_holder_of(0, 0)))
        totals = nl_store_single(NL_HEAP, nl_process.shared.generation);
    if (!totals)
        return false;
    nl_lock_take(NL_HEAP_LOCK);
    if (nl_process.started && !has_clock)
        take_up_clock(nl_clock_peek(&nl_process.shared.clock));
    nl_lock_release(NL_HEAP_LOCK);
    nl_store_publish_single(totals, nl_process.shared.generation);
    return true;
}

nl_recorded_holder *nl_holder_of(uint32_t frame, uint32_t event)
{
    nl_recorded_holder blank = {.key = nl_pair(frame, (int32_t)event)};
    nl_found found = nl_pair_map_find(&table, NL_HEAP_HOLDERS, blank.key);
    if (!found.entry)
        nl_pair_map_add(&table, NL_HEAP_HOLDERS, 0, nl_process.shared.generation, &blank, &found);
    return found.entry ? found.entry : unknown;
}

nl_recorded_holder *nl_unknown_holder(void)
{
    return unknown;
}

bool nl_holders_are_full(void)
{
    return table.count > nl_block_types[NL_HEAP_HOLDERS].most_entries;
}

uint64_t nl_holders_peak_bytes(void)
{
    return nl_atomic_load(&totals->held_at_peak);
}

static void catch_up(nl_recorded_holder *holder, uint64_t now_ticks)
{
    uint64_t peak = nl_atomic_load(&totals->peak);
    nl_atomic_store(&holder->held_at_peak, nl_held_at_peak(holder, peak));
    atomic_store_explicit(&holder->peak, peak, memory_order_release);
    uint64_t checkpoint = nl_checkpoint_at(nl_ticks_between(nl_atomic_load(&totals->start_ticks), now_ticks));
    if (checkpoint <= nl_atomic_load(&holder->checkpoint))
        return;
    for (uint64_t age = NL_KEPT_CHECKPOINTS; age--;)
        nl_atomic_store(&holder->held_at_checkpoints[age], nl_held_at_checkpoint(holder, checkpoint, age));
    atomic_store_explicit(&holder->checkpoint, checkpoint, memory_order_release);
}

static void mark_peak(uint64_t now_ticks)
{
    nl_atomic_store(&totals->held_at_peak, nl_atomic_load(&totals->held));
    nl_atomic_store(&totals->peak_ticks, now_ticks);
    nl_increase(&totals->peak, 1);
}

void nl_holder_reweigh(nl_recorded_holder *holder, uint64_t old_weight, uint64_t new_weight)
{
    assert(nl_lock_is_held(NL_HEAP_LOCK));
    uint64_t now_ticks = has_clock ? nl_clock_peek(&own_clock) : 0;
    catch_up(holder, now_ticks);
    nl_increase(&holder->held, new_weight - old_weight);
    nl_increase(&totals->held, new_weight - old_weight);
    if (nl_atomic_load(&totals->held) > nl_atomic_load(&totals->held_at_peak))
        mark_peak(now_ticks);
}

void nl_holder_allocate(nl_recorded_holder *holder, uint64_t weight)
{
    nl_increase(&holder->allocated, weight);
    nl_holder_reweigh(holder, 0, weight);
}

void nl_holders_set_period(uint64_t bytes)
{
    nl_atomic_store(&totals->period_bytes, bytes);
}

void nl_holders_reset(void)
{
    if (!totals)
        return;
    const nl_shared *shared = &nl_process.shared;
    nl_lock_take(NL_HEAP_LOCK);
    take_up_clock(shared->reset_ticks);
    nl_pair_map_reset(&table, NL_HEAP_HOLDERS, shared->generation, shared->reset_ticks);
    mark_peak(shared->reset_ticks);
    nl_store_publish_single(totals, shared->generation);
    nl_lock_release(NL_HEAP_LOCK);
}

void nl_holders_empty(void)
{
    if (!totals)
        return;
    for (uint32_t i = 1; i < table.count; i++) {
        nl_recorded_holder *holder = nl_pair_map_at(&table, NL_HEAP_HOLDERS, i);
        nl_atomic_store(&holder->held, 0);
        nl_reset_holder(holder, 0);
    }
    nl_atomic_store(&totals->held, 0);
    mark_peak(0);
}
