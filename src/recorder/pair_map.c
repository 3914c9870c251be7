#include "recorder/pair_map.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/locks.h"
#include "recorder/signal_context.h"
#include "recorder/storage/store.h"

/* At most a third full, so that nearly every search ends at its first slot. */
enum { FIRST_BITS = 10, SLOTS_PER_ENTRY = 3 };

static const uint32_t no_slots[NL_SLOTS_IN_LINE];

void nl_pair_map_init(nl_pair_map *map)
{
    map->slots = no_slots;
    map->shift = 63;
    map->mask = 1;
}

static void index_entry(nl_pair_map *map, nl_block_kind kind, uint32_t index)
{
    uint32_t slot = nl_pair_map_slot(map, kind, *(const uint64_t *)nl_pair_map_at(map, kind, index));
    while (map->slots[slot])
        slot = nl_pair_map_next_slot(map, slot);
    ((uint32_t *)map->slots)[slot] = index;
}

static bool grow_index(nl_pair_map *map, nl_block_kind kind)
{
    uint32_t bits = NL_MAX(FIRST_BITS, 64 - map->shift + 1);
    uint32_t *slots = nl_may_allocate() ? calloc((size_t)1 << bits, sizeof *slots) : NULL;
    if (!slots)
        return false;
    if (map->slots != no_slots)
        free((void *)map->slots);
    map->slots = slots;
    map->shift = 64 - bits;
    map->mask = (1u << bits) - 1;
    for (uint32_t i = 1, count = nl_atomic_load(&map->count); i < count; i++)
        index_entry(map, kind, i);
    return true;
}

static nl_block *block_at(const nl_pair_map *map, uint32_t position)
{
    return (nl_block *)map->entries[position] - 1;
}

nestlog_status nl_pair_map_add(nl_pair_map *map, nl_block_kind kind, uint32_t thread, uint32_t generation,
                               const void *entry, nl_found *added)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    assert(!nl_pair_map_find(map, kind, *(const uint64_t *)entry).entry);
    uint32_t bits = nl_block_types[kind].log2_per_block, entry_bytes = nl_block_types[kind].entry_bytes;
    uint32_t index = NL_MAX(nl_atomic_load(&map->count), kind != NL_NODES), position = index >> bits;
    if (index > nl_block_types[kind].most_entries || position == NL_MAX_BLOCKS)
        return NESTLOG_ERROR_LIMIT;
    if (index * SLOTS_PER_ENTRY > map->mask && !grow_index(map, kind))
        return NESTLOG_ERROR_MEMORY;
    if (!map->entries[position]) {
        nl_block *block = nl_store_block(kind, thread, (size_t)entry_bytes << bits, generation);
        if (!block)
            return NESTLOG_ERROR_MEMORY;
        map->entries[position] = (char *)(block + 1);
    }
    *added = (nl_found){.index = index, .entry = memcpy(nl_pair_map_at(map, kind, index), entry, entry_bytes)};
    if (index)
        index_entry(map, kind, index);
    atomic_store_explicit(&block_at(map, position)->count, index + 1 - (position << bits), memory_order_release);
    atomic_store_explicit(&map->count, index + 1, memory_order_release);
    return NESTLOG_OK;
}

static void reset_entry(const nl_block_type *type, _Atomic uint64_t *words, uint64_t now_ticks)
{
    if (type->reset)
        type->reset(words, now_ticks);
    else
        for (size_t i = 1; i < type->entry_bytes / sizeof *words; i++)
            nl_atomic_store(&words[i], 0);
}

void nl_pair_map_reset(nl_pair_map *map, nl_block_kind kind, uint32_t generation, uint64_t now_ticks)
{
    for (uint32_t i = kind != NL_NODES; i < nl_atomic_load(&map->count); i++)
        reset_entry(&nl_block_types[kind], nl_pair_map_at(map, kind, i), now_ticks);
    for (uint32_t i = 0; i < NL_MAX_BLOCKS && map->entries[i]; i++)
        atomic_store_explicit(&block_at(map, i)->generation, generation, memory_order_release);
}
