#include "base/lookup.h"

#include <stdlib.h>

uint64_t nl_hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* Mixes, so that callers may pass a plain pair of indices as the hash. */
static uint32_t tag_of(uint64_t hash)
{
    hash *= UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(((hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

nl_search nl_lookup_start(const nl_lookup *lookup, uint64_t hash)
{
    uint32_t tag = tag_of(hash);
    return (nl_search){.tag = tag, .slot = tag & (lookup->size - 1)};
}

bool nl_lookup_next(const nl_lookup *lookup, nl_search *search)
{
    while (lookup->size && lookup->slots[search->slot].item_plus_one) {
        struct nl_lookup_slot slot = lookup->slots[search->slot];
        search->slot = (search->slot + 1) & (lookup->size - 1);
        if (slot.tag == search->tag) {
            search->item = slot.item_plus_one - 1;
            return true;
        }
    }
    return false;
}

static void place(nl_lookup *lookup, struct nl_lookup_slot slot)
{
    uint32_t at = slot.tag & (lookup->size - 1);
    while (lookup->slots[at].item_plus_one)
        at = (at + 1) & (lookup->size - 1);
    lookup->slots[at] = slot;
    lookup->count++;
}

bool nl_lookup_add(nl_lookup *lookup, uint64_t hash, uint32_t item)
{
    if (lookup->count >= lookup->size / 2) {
        nl_lookup grown = {.size = lookup->size ? 2 * lookup->size : 64};
        if (!grown.size || !(grown.slots = calloc(grown.size, sizeof *grown.slots)))
            return false;
        for (uint32_t i = 0; i < lookup->size; i++)
            if (lookup->slots[i].item_plus_one)
                place(&grown, lookup->slots[i]);
        free(lookup->slots);
        *lookup = grown;
    }
    place(lookup, (struct nl_lookup_slot){.tag = tag_of(hash), .item_plus_one = item + 1});
    return true;
}
