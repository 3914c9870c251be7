#include "sampling/unwind/cfi.h"

#include <string.h>

#include "base/array.h"

/* A key is an address, or an aligned *chunk* of code that has one row throughout. So one sample in a loop teaches the
 * row of the whole loop. */
enum { SLOT_BITS = 16, CHUNK_BYTES = 64, NEAR_BYTES = 1024 };
#define IS_CHUNK (UINT64_C(1) << 63)

/* The cache has no lock. A slot that two threads wrote at once fails its checksum, and counts as a miss. */
static struct {
    _Atomic uint64_t check, words[2];
} slots[1 << SLOT_BITS];

_Static_assert(sizeof(nl_cfi_row) == sizeof slots->words, "a slot holds a row");

static uint64_t check_of(uintptr_t key, uint64_t unloaded, const uint64_t words[2])
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
    return ((unloaded * mixer ^ words[0]) * mixer ^ words[1]) * mixer ^ key;
}

static __typeof__(&slots[0]) slot_of(uintptr_t key)
{
    return &slots[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS)];
}

static bool load(uintptr_t key, nl_cfi_row *row)
{
    __typeof__(&slots[0]) slot = slot_of(key);
    uint64_t words[2] = {slot->words[0], slot->words[1]};
    memcpy(row, words, sizeof *row);
    return slot->check == check_of(key, nl_libraries_unloaded, words);
}

static void store(uintptr_t key, nl_cfi_row row, uint64_t unloaded)
{
    __typeof__(&slots[0]) slot = slot_of(key);
    uint64_t words[2];
    memcpy(words, &row, sizeof row);
    slot->words[0] = words[0];
    slot->words[1] = words[1];
    slot->check = check_of(key, unloaded, words);
}

bool nl_cfi_cached_row(uintptr_t address, nl_cfi_row *row)
{
    if (!load(address / CHUNK_BYTES * CHUNK_BYTES | IS_CHUNK, row))
        return load(address, row);
    row->from_start += address % CHUNK_BYTES;
    return true;
}

nl_cfi_row nl_cfi_row_at(uintptr_t address)
{
    nl_cfi_row row;
    if (nl_cfi_cached_row(address, &row))
        return row;
    uint64_t unloaded = nl_libraries_unloaded;
    const nl_library *library = nl_library_of(address);
    if (!library) /* it may be listed soon */
        return (nl_cfi_row){0};
    row = nl_cfi_query(library, address, NULL);
    store(address, row, unloaded);
    return row;
}

/* The one row of a PLT is a formula, whose result changes within each entry. So the end of a chunk is asked for too. */
void nl_cfi_learn_around(uintptr_t address)
{
    uint64_t unloaded = nl_libraries_unloaded;
    const nl_library *library = nl_library_of(address);
    uintptr_t own = address / CHUNK_BYTES * CHUNK_BYTES;
    nl_cfi_row row;
    if (!library || nl_cfi_cached_row(address, &row))
        return;
    nl_code_range same;
    row = nl_cfi_query(library, own, &same);
    if (same.end < own + CHUNK_BYTES || row.offset != nl_cfi_query(library, own + CHUNK_BYTES - 1, NULL).offset)
        return;
    uintptr_t first = (NL_MAX(same.start, own - NEAR_BYTES) + CHUNK_BYTES - 1) / CHUNK_BYTES * CHUNK_BYTES;
    row.from_start -= (uint32_t)(own - first);
    for (uintptr_t chunk = first; chunk + CHUNK_BYTES <= NL_MIN(same.end, own + NEAR_BYTES); chunk += CHUNK_BYTES) {
        store(chunk | IS_CHUNK, row, unloaded);
        row.from_start += CHUNK_BYTES;
    }
}
