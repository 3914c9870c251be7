#include "recorder/heap/live_blocks.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

#include "recorder/heap/countdown.h"

typedef struct {
    _Atomic uintptr_t hidden_start; /* inverted, so that no leak checker or garbage collector takes it for a pointer */
    _Atomic uint16_t next;
    size_t mapped_bytes;
    nl_heap_sample sample;
} live_block;

_Atomic uint16_t nl_live_buckets[NL_LIVE_BUCKETS];

/* Changed under NL_HEAP_LOCK. A mapping may be unmapped in part, so those are in no bucket, but in order of address. */
static live_block blocks[1 + NL_MOST_LIVE_BLOCKS];
static uint16_t mappings[NL_MOST_LIVE_BLOCKS];
static _Atomic uint32_t mapping_count;
static uint16_t spare, ever_used;
static uint32_t count;

/* A search without the lock may follow a block to another chain. It knows by this that it may have: this
 * grows before a removed block's link changes, and the search loads it again after the links. None may be relaxed. */
static _Atomic uint64_t removals;

static _Atomic size_t period;
static _Atomic pid_t process;
static _Atomic bool is_on;

static void set_period(size_t bytes)
{
    period = bytes;
    nl_holders_set_period(bytes);
}

static void forget_all(void)
{
    for (uint32_t i = 0; ever_used && i < NL_LIVE_BUCKETS; i++)
        nl_atomic_store(&nl_live_buckets[i], 0);
    spare = ever_used = 0;
    count = 0;
    mapping_count = 0;
    nl_holders_empty();
}

bool nl_live_blocks_start(void)
{
    if (!nl_holders_start())
        return false;
    nl_lock_take(NL_HEAP_LOCK);
    if (!is_on) {
        forget_all();
        set_period(NL_FIRST_HEAP_PERIOD);
    }
    process = getpid();
    is_on = true;
    nl_lock_release(NL_HEAP_LOCK);
    return true;
}

void nl_live_blocks_stop(void)
{
    is_on = false;
}

size_t nl_heap_period(void)
{
    return is_on ? period : 0;
}

/* The lock is not held through a fork, since another library's handler may then wait for a thread that frees. In the
 * child, those handlers may run before ours has stopped the sampling. */
bool nl_heap_enter(void)
{
    if (!is_on || nl_lock_is_held(NL_HEAP_LOCK) || (nl_process.is_forking && getpid() != process))
        return false;
    nl_lock_take(NL_HEAP_LOCK);
    return true;
}

void nl_heap_leave(void)
{
    nl_lock_release(NL_HEAP_LOCK);
}

static uintptr_t start_of(const live_block *block)
{
    return ~block->hidden_start;
}

static void reweigh(live_block *block, uint64_t weight)
{
    nl_holder_reweigh(block->sample.holder, block->sample.weight, weight);
    block->sample.weight = weight;
}

/* There must be room. Its holder has counted it. */
static uint16_t take_place(uintptr_t start, size_t mapped_bytes, nl_heap_sample sample)
{
    assert(nl_lock_is_held(NL_HEAP_LOCK) && count < NL_MOST_LIVE_BLOCKS);
    uint16_t index = spare ? spare : ++ever_used;
    live_block *block = &blocks[index];
    spare = spare ? block->next : 0;
    block->hidden_start = ~start;
    block->mapped_bytes = mapped_bytes;
    block->sample = sample;
    count++;
    return index;
}

static void release(uint16_t index)
{
    reweigh(&blocks[index], 0);
    blocks[index].next = spare;
    spare = index;
    count--;
}

static void remove_at(_Atomic uint16_t *link)
{
    uint16_t index = *link;
    *link = blocks[index].next;
    removals++;
    release(index);
}

/* --- Thinning --- */

static bool stays_a_sample(live_block *block, nl_countdown *countdown)
{
    reweigh(block, nl_countdown_weigh(countdown, block->sample.weight, period));
    return block->sample.weight;
}

static void thin_chain(_Atomic uint16_t *link, nl_countdown *countdown)
{
    while (*link) {
        if (stays_a_sample(&blocks[*link], countdown))
            link = &blocks[*link].next;
        else
            remove_at(link);
    }
}

static void thin_mappings(nl_countdown *countdown)
{
    uint32_t kept = 0;
    NL_EACH (const uint16_t, index, mappings, mapping_count) {
        if (stays_a_sample(&blocks[*index], countdown))
            mappings[kept++] = *index;
        else
            release(*index);
    }
    mapping_count = kept;
}

static void make_room(void)
{
    enum { MOST_AFTERWARDS = NL_MOST_LIVE_BLOCKS / 4 * 3 };
    if (count < NL_MOST_LIVE_BLOCKS)
        return;
    while (count > MOST_AFTERWARDS) {
        set_period(2 * period);
        nl_countdown countdown = {.random = nl_system_ns()};
        NL_EACH (_Atomic uint16_t, bucket, nl_live_buckets, NL_LIVE_BUCKETS)
            thin_chain(bucket, &countdown);
        thin_mappings(&countdown);
    }
}

/* --- Blocks --- */

static void insert_block(const void *start, nl_heap_sample sample)
{
    uint16_t index = take_place((uintptr_t)start, 0, sample);
    blocks[index].next = *nl_bucket_of(start);
    *nl_bucket_of(start) = index;
}

/* NULL if it is not there. Without the lock, the chain may seem to have no end. */
static _Atomic uint16_t *link_to(const void *start)
{
    _Atomic uint16_t *link = nl_bucket_of(start);
    for (uint16_t index, steps = 0; (index = *link) && steps < NL_MOST_LIVE_BLOCKS; steps++) {
        if (start_of(&blocks[index]) == (uintptr_t)start)
            return link;
        link = &blocks[index].next;
    }
    return NULL;
}

static nl_heap_sample remove_if_there(const void *block)
{
    _Atomic uint16_t *link = link_to(block);
    if (!link)
        return (nl_heap_sample){0};
    nl_heap_sample sample = blocks[*link].sample;
    remove_at(link);
    return sample;
}

/* An earlier one at this address was freed in a way that we do not see. */
void nl_live_blocks_add(const void *block, nl_heap_sample sample)
{
    remove_if_there(block);
    make_room();
    nl_holder_allocate(sample.holder, sample.weight);
    insert_block(block, sample);
}

nl_heap_sample nl_live_blocks_remove(const void *block)
{
    uint64_t removals_before = removals;
    bool is_absent = !link_to(block) && removals == removals_before;
    if (is_absent || !nl_heap_enter())
        return (nl_heap_sample){0};
    nl_heap_sample sample = remove_if_there(block);
    nl_heap_leave();
    return sample;
}

void nl_live_blocks_put_back(const void *block, nl_heap_sample sample)
{
    if (!sample.holder || !nl_heap_enter())
        return;
    make_room();
    nl_holder_reweigh(sample.holder, 0, sample.weight);
    insert_block(block, sample);
    nl_heap_leave();
}

/* --- Mappings --- */

/* The position of the first that ends after this address. */
static uint32_t first_mapping_past(uintptr_t address)
{
    uint32_t low = 0, high = mapping_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const live_block *block = &blocks[mappings[middle]];
        if (start_of(block) + block->mapped_bytes <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert_mapping(uintptr_t start, size_t bytes, nl_heap_sample sample)
{
    uint32_t position = first_mapping_past(start);
    memmove(mappings + position + 1, mappings + position, (mapping_count++ - position) * sizeof *mappings);
    mappings[position] = take_place(start, bytes, sample);
}

/* Keeps a part of a mapping that has been removed. */
static void keep_part(nl_heap_sample whole, size_t whole_bytes, uintptr_t start, uintptr_t end)
{
    if (start >= end)
        return;
    whole.weight = (uint64_t)((nl_u128)whole.weight * (end - start) / whole_bytes);
    nl_holder_reweigh(whole.holder, 0, whole.weight);
    insert_mapping(start, end - start, whole);
}

static bool remove_range(uintptr_t gap_start, uintptr_t gap_end)
{
    make_room(); /* one may be split in two */
    for (bool has_found = false;; has_found = true) {
        uint32_t position = first_mapping_past(gap_start);
        const live_block *block = position < mapping_count ? &blocks[mappings[position]] : NULL;
        if (!block || gap_start >= gap_end || start_of(block) >= gap_end)
            return has_found;
        uintptr_t start = start_of(block), end = start + block->mapped_bytes;
        nl_heap_sample whole = block->sample;
        release(mappings[position]);
        memmove(mappings + position, mappings + position + 1, (--mapping_count - position) * sizeof *mappings);
        keep_part(whole, end - start, start, gap_start);
        keep_part(whole, end - start, gap_end, end);
    }
}

/* What was there has been replaced, or unmapped in a way that we do not see. */
void nl_live_blocks_add_mapping(const void *start, size_t bytes, nl_recorded_holder *holder)
{
    remove_range((uintptr_t)start, (uintptr_t)start + bytes);
    make_room();
    nl_holder_allocate(holder, bytes);
    insert_mapping((uintptr_t)start, bytes, (nl_heap_sample){.holder = holder, .weight = bytes});
}

bool nl_live_blocks_unmap(const void *start, size_t bytes)
{
    if (!mapping_count || !nl_heap_enter())
        return false;
    bool has_found = remove_range((uintptr_t)start, (uintptr_t)start + bytes);
    nl_heap_leave();
    return has_found;
}
