/* Who holds the heap. A *holder* is one call stack that has allocated, and all its figures are sums of the weights of
 * samples.
 *
 * A new peak, or the passing of a checkpoint, would have to visit every holder. Instead each has a number, and a holder
 * catches up just before its next change, since until then it has held what it holds. A reader does the same. */
#pragma once

#include "rawdata/block.h"

/* The metrics that a snapshot makes of the holders. */
typedef enum { NL_HEAP_AT_PEAK, NL_HEAP_AT_END, NL_HEAP_GROWTH, NL_HEAP_ALLOCATED, NL_HEAP_AMOUNTS } nl_heap_amount;
static const char *const nl_heap_paths[NL_HEAP_AMOUNTS] = {"heap/at_peak", "heap/at_end", "heap/growth",
                                                           "heap/allocated"};

/* There are four in each doubling of the run's length. So the oldest that is kept is 20% to 25% into the run. */
enum { NL_KEPT_CHECKPOINTS = 9 };

/* The number of the last one so far. */
static inline uint64_t nl_checkpoint_at(uint64_t run_ticks)
{
    int top_bit = 63 - __builtin_clzll(run_ticks | 4);
    return 4 * (uint64_t)(top_bit - 2) + (run_ticks >> (top_bit - 2));
}

/* Its blocks are thread 0's. */
typedef struct {
    uint64_t key; /* its entry among the sampled frames, or 0; and its event, as in nl_foreign_node */
    _Atomic uint64_t allocated, held;
    _Atomic uint64_t peak, held_at_peak;
    _Atomic uint64_t checkpoint, held_at_checkpoints[NL_KEPT_CHECKPOINTS]; /* the latest first */
} nl_recorded_holder;

/* It has a block to itself. */
typedef struct {
    _Atomic uint64_t held, held_at_peak;
    _Atomic uint64_t peak; /* the number of times that the heap has been larger than ever */
    _Atomic uint64_t peak_ticks, start_ticks;
    _Atomic uint64_t period_bytes; /* between samples. A block of this size or more is exact */
} nl_recorded_heap;

/* A holder releases its `peak` and its `checkpoint` after the amounts that they date, for readers without the lock. */
static inline uint64_t nl_held_at_peak(const nl_recorded_holder *holder, uint64_t peak)
{
    bool has_caught_up = atomic_load_explicit(&holder->peak, memory_order_acquire) >= peak;
    return nl_atomic_load(has_caught_up ? &holder->held_at_peak : &holder->held);
}

/* At the checkpoint that is `age` before the one with this number. */
static inline uint64_t nl_held_at_checkpoint(const nl_recorded_holder *holder, uint64_t checkpoint, uint64_t age)
{
    uint64_t missed = nl_ticks_between(atomic_load_explicit(&holder->checkpoint, memory_order_acquire), checkpoint);
    return nl_atomic_load(age < missed ? &holder->held : &holder->held_at_checkpoints[age - missed]);
}

/* What it holds stays, and counts as held from the start. */
static inline void nl_reset_holder(void *entry, uint64_t now_ticks)
{
    (void)now_ticks;
    nl_recorded_holder *holder = entry;
    nl_atomic_store(&holder->allocated, 0);
    nl_atomic_store(&holder->checkpoint, 0);
    for (int age = 0; age < NL_KEPT_CHECKPOINTS; age++)
        nl_atomic_store(&holder->held_at_checkpoints[age], nl_atomic_load(&holder->held));
}

#define NL_HEAP_HOLDERS_BLOCK                                                                   \
    {                                                                                           \
        .entry_bytes = sizeof(nl_recorded_holder), .log2_per_block = 8, .most_entries = 100000, \
        .reset = nl_reset_holder                                                                \
    }
#define NL_HEAP_BLOCK                                              \
    {                                                              \
        .entry_bytes = sizeof(nl_recorded_heap), .most_entries = 1 \
    }
