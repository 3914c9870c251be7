/* One of a thread's tables, with a private hash index from an entry's key to the entry.
 * Slots hold only an index: the key is in the entry, which a hit needs anyway. */
#pragma once

#include "rawdata/recording.h"

enum { NL_MAX_BLOCKS = 4096, NL_SLOTS_IN_LINE = 16 };

typedef struct {
    const uint32_t *slots; /* 0 is empty: entry 0 is never looked up */
    uint32_t shift, mask;
    _Atomic uint32_t count;       /* released after an entry; another thread acquires it, or takes the lock */
    char *entries[NL_MAX_BLOCKS]; /* of each block */
} nl_pair_map;

typedef struct {
    uint32_t index;
    void *entry; /* NULL if there is none */
} nl_found;

static inline void *nl_pair_map_at(const nl_pair_map *map, nl_block_kind kind, uint32_t index)
{
    uint32_t bits = nl_block_types[kind].log2_per_block;
    return map->entries[index >> bits] + (size_t)(index & ((1u << bits) - 1)) * nl_block_types[kind].entry_bytes;
}

/* Entries that tend to be used together share a cache line of slots: siblings with neighbouring ids, and the cells of
 * neighbouring nodes. Scattered singly, each would cost a cache miss in a large tree. */
static inline uint32_t nl_pair_map_slot(const nl_pair_map *map, nl_block_kind kind, uint64_t key)
{
    int half = kind == NL_NODES ? 0 : 32;
    uint64_t in_line = (key >> half) % NL_SLOTS_IN_LINE;
    return (uint32_t)(((key ^ in_line << half) * UINT64_C(0x9e3779b97f4a7c15)) >> map->shift ^ in_line);
}

/* After a collision it moves to the next cache line, since neighbours may have filled this one. The stride is odd, so
 * the search reaches every slot. */
static inline uint32_t nl_pair_map_next_slot(const nl_pair_map *map, uint32_t slot)
{
    return (slot + NL_SLOTS_IN_LINE + 1) & map->mask;
}

static inline nl_found nl_pair_map_find(const nl_pair_map *map, nl_block_kind kind, uint64_t key)
{
    for (uint32_t slot = nl_pair_map_slot(map, kind, key);; slot = nl_pair_map_next_slot(map, slot)) {
        uint32_t index = map->slots[slot];
        if (__builtin_expect(index == 0, 0))
            return (nl_found){.index = 0, .entry = NULL};
        uint64_t *entry = nl_pair_map_at(map, kind, index);
        if (__builtin_expect(*entry == key, 1))
            return (nl_found){.index = index, .entry = entry};
    }
}

/* Allocates nothing. */
void nl_pair_map_init(nl_pair_map *map);

/* Appends a copy of `entry`, whose key is new. Needs the process's lock. Fails with LIMIT or MEMORY. */
nestlog_status nl_pair_map_add(nl_pair_map *map, nl_block_kind kind, uint32_t thread, uint32_t generation,
                               const void *entry, nl_found *added);

/* Resets every entry, and then stamps the blocks with `generation`. */
void nl_pair_map_reset(nl_pair_map *map, nl_block_kind kind, uint32_t generation, uint64_t now_ticks);
