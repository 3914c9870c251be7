#include "recorder/callers/address_ids.h"

#include <limits.h>
#include <stdio.h>

#include "rawdata/address.h"
#include "recorder/registry.h"
#include "sampling/unwind/cfi.h"

enum { SLOTS = 4093 };

static struct {
    uintptr_t address;
    uint64_t unloaded;
    nestlog_id id;
} recent[SLOTS];

nestlog_id nl_address_id(uintptr_t address)
{
    __typeof__(&recent[0]) slot = &recent[address % SLOTS];
    if (slot->id && slot->address == address && slot->unloaded == nl_libraries_unloaded)
        return slot->id;
    const nl_library *library = nl_library_of(address);
    if (!library)
        return 0;
    unsigned long offset = address - library->base, function = offset - nl_cfi_row_at(address).from_start;
    char text[PATH_MAX + 128];
    snprintf(text, sizeof text, NL_ADDRESS_FORMAT, offset, function, library->build_id, library->path);
    slot->address = address;
    slot->unloaded = nl_libraries_unloaded;
    return slot->id = nl_register_address(text);
}
