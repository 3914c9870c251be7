#include "recorder/callers/address_ids.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "rawdata/address.h"
#include "recorder/registry.h"
#include "sampling/python/frame.h"
#include "sampling/unwind/cfi.h"

enum { SLOTS = 4093 };

static struct {
    uintptr_t address;
    uint64_t unloaded;
    nestlog_id id;
} recent[SLOTS];

static nestlog_id register_native(uintptr_t address)
{
    const nl_library *library = nl_library_of(address);
    if (!library)
        return 0;
    unsigned long offset = address - library->base, function = offset - nl_cfi_row_at(address).from_start;
    char text[PATH_MAX + 128];
    snprintf(text, sizeof text, NL_ADDRESS_FORMAT, offset, function, library->build_id, library->path);
    return nl_register_address(text);
}

static nestlog_id register_python(uintptr_t frame)
{
    nl_string text = {0};
    nl_add_python_address(&text, frame);
    nestlog_id id = text.failed ? 0 : nl_register_address(text.items);
    free(text.items);
    return id;
}

nestlog_id nl_address_id(uintptr_t address)
{
    if (address == NL_MISSING_FRAMES)
        return nl_register_address(NL_NOT_UNWOUND);
    __typeof__(&recent[0]) slot = &recent[address % SLOTS];
    if (slot->id && slot->address == address && slot->unloaded == nl_libraries_unloaded)
        return slot->id;
    slot->address = address;
    slot->unloaded = nl_libraries_unloaded;
    return slot->id = nl_is_python_frame(address) ? register_python(address) : register_native(address);
}
