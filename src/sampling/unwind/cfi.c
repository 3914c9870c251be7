#include "sampling/unwind/cfi.h"

#include <string.h>

enum { SLOT_BITS = 15 };

/* The cache has no lock. A slot that two threads wrote at once fails its checksum, and counts as a miss. */
static struct {
    _Atomic uint64_t check, words[2];
} slots[1 << SLOT_BITS];

_Static_assert(sizeof(nl_cfi_row) == sizeof slots->words, "a slot holds a row");

static uint64_t check_of(uintptr_t address, uint64_t unloaded, const uint64_t words[2])
{
    const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
    return ((unloaded * mixer ^ words[0]) * mixer ^ words[1]) * mixer ^ address;
}

nl_cfi_row nl_cfi_row_at(uintptr_t address)
{
    __typeof__(&slots[0]) slot = &slots[address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS)];
    uint64_t words[2] = {slot->words[0], slot->words[1]}, unloaded = nl_libraries_unloaded;
    nl_cfi_row row = {0};
    if (slot->check == check_of(address, unloaded, words)) {
        memcpy(&row, words, sizeof row);
        return row;
    }
    const nl_library *library = nl_library_of(address);
    if (!library) /* it may be listed soon */
        return row;
    row = nl_cfi_query(library, address);
    memcpy(words, &row, sizeof row);
    slot->words[0] = words[0];
    slot->words[1] = words[1];
    slot->check = check_of(address, unloaded, words);
    return row;
}
