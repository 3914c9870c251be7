/* A hash index over items that live elsewhere: it maps a hash to candidates, and the caller compares them.
 *
 *     nl_search search = nl_lookup_start(&lookup, hash);
 *     while (nl_lookup_next(&lookup, &search))
 *         if (items[search.item] is the one) return search.item;
 *     nl_lookup_add(&lookup, hash, new_item);
 */
#pragma once

#include "base/array.h"

#define NL_HASH_START UINT64_C(0xcbf29ce484222325)

typedef struct {
    struct nl_lookup_slot {
        uint32_t tag, item_plus_one;
    } * slots;
    uint32_t count, size;
} nl_lookup;

typedef struct {
    uint32_t tag, slot, item;
} nl_search;

/* FNV-1a, continued from `hash`. */
uint64_t nl_hash_bytes(uint64_t hash, const void *bytes, size_t length);

nl_search nl_lookup_start(const nl_lookup *lookup, uint64_t hash);
bool nl_lookup_next(const nl_lookup *lookup, nl_search *search);

/* False if out of memory. */
bool nl_lookup_add(nl_lookup *lookup, uint64_t hash, uint32_t item);
