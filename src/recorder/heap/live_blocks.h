/* The sampled blocks and mappings that have not been freed. Their number is bounded: when there is no room, the period
 * doubles, and the small ones are sampled anew among themselves, which leaves each expected weight as it was. */
#pragma once

#include "recorder/heap/holders.h"

enum { NL_FIRST_HEAP_PERIOD = 64000, NL_MOST_LIVE_BLOCKS = UINT16_MAX - 1, NL_LIVE_BUCKETS = 1 << 16 };

typedef struct {
    nl_recorded_holder *holder; /* NULL if the block is no sample */
    uint64_t weight;
} nl_heap_sample;

/* Each is the first of a chain, or 0. */
extern NL_HIDDEN _Atomic uint16_t nl_live_buckets[NL_LIVE_BUCKETS];

/* Neighbours share a cache line here as they do in the heap. The high bits spread those that start a page. */
static inline _Atomic uint16_t *nl_bucket_of(const void *block)
{
    return &nl_live_buckets[((uintptr_t)block >> 4 ^ (uintptr_t)block >> 20) % NL_LIVE_BUCKETS];
}

/* The fast path of a free. It may be relaxed, since the program orders a block's allocation before its free. */
static inline bool nl_may_be_sample(const void *block)
{
    return __builtin_expect(nl_atomic_load(nl_bucket_of(block)) != 0, 0);
}

/* Needs the lock. Unless it is on already, it starts with nothing held. False if out of memory. */
bool nl_live_blocks_start(void);
void nl_live_blocks_stop(void);

/* Of the countdown; 0 unless the heap is sampled. */
size_t nl_heap_period(void);

/* Takes NL_HEAP_LOCK. False if the heap is not sampled, in a forked child, or in a signal handler that has interrupted
 * the lock's holder. */
bool nl_heap_enter(void);
void nl_heap_leave(void);

/* Between those two. */
void nl_live_blocks_add(const void *block, nl_heap_sample sample);
void nl_live_blocks_add_mapping(const void *start, size_t bytes, nl_recorded_holder *holder);

/* These enter by themselves, if they must. Call them before the memory goes, since another thread may then get it at
 * once. The second is for a realloc that has failed. The third tells whether the range was in a sampled mapping. */
nl_heap_sample nl_live_blocks_remove(const void *block);
void nl_live_blocks_put_back(const void *block, nl_heap_sample sample);
bool nl_live_blocks_unmap(const void *start, size_t bytes);
