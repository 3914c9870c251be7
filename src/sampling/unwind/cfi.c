#include "sampling/unwind/cfi.h"

#include <string.h>

#include "base/array.h"

/* A key is an address, or an aligned *chunk* of code that has one row throughout. So one sample in a loop teaches the
 * row of the whole loop. */
enum { SLOT_BITS = 16, CHUNK_BYTES = 64, NEAR_BYTES = 1024 };
#define IS_CHUNK (UINT64_C(1) << 63)

/* The cache has no lock, and needs no order: a slot that is read while it is written, or that two threads wrote at
 * once, fails its checksum and counts as a miss. */
enum { ROW_WORDS = sizeof(nl_cfi_row) / sizeof(uint32_t) };

static struct slot {
    _Atomic uint64_t check;
    _Atomic uint32_t words[ROW_WORDS];
} slots[1 << SLOT_BITS];

static const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);

static uint64_t check_of(uintptr_t key, uint64_t unloaded, const uint32_t words[ROW_WORDS])
{
    uint64_t check = unloaded;
    for (int i = 0; i < ROW_WORDS; i++)
        check = check * mixer ^ words[i];
    return check * mixer ^ key;
}

static struct slot *slot_of(uintptr_t key)
{
    return &slots[key * mixer >> (64 - SLOT_BITS)];
}

static bool load(uintptr_t key, nl_cfi_row *row)
{
    struct slot *slot = slot_of(key);
    uint32_t words[ROW_WORDS];
    for (int i = 0; i < ROW_WORDS; i++)
        words[i] = atomic_load_explicit(&slot->words[i], memory_order_relaxed);
    memcpy(row, words, sizeof *row);
    return slot->check == check_of(key, nl_libraries_unloaded, words);
}

static void store(uintptr_t key, nl_cfi_row row, uint64_t unloaded)
{
    struct slot *slot = slot_of(key);
    uint32_t words[ROW_WORDS];
    memcpy(words, &row, sizeof row);
    for (int i = 0; i < ROW_WORDS; i++)
        atomic_store_explicit(&slot->words[i], words[i], memory_order_relaxed);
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
