#include "sampling/symbols/symbolizer.h"

#include <stdlib.h>
#include <string.h>

#include "rawdata/texts.h"
#include "sampling/symbols/demangle.h"

static const nl_elf_file *file_for(nl_symbolizer *symbolizer, const nl_address *address)
{
    NL_EACH (const struct nl_opened, opened, symbolizer->opened.items, symbolizer->opened.count)
        if (strcmp(opened->identity, address->build_id) == 0)
            return opened->file;
    char *identity = NL_RESERVE(&symbolizer->opened, 1) ? strdup(address->build_id) : NULL;
    if (!identity)
        return NULL;
    nl_elf_file *file = nl_elf_file_open(address);
    symbolizer->opened.items[symbolizer->opened.count++] = (struct nl_opened){.identity = identity, .file = file};
    return file;
}

void nl_symbolizer_add(nl_symbolizer *symbolizer, const char *text)
{
    nl_address address;
    const nl_elf_file *file = NULL;
    if (nl_symbol_cache_find(&symbolizer->symbols, text) || !nl_address_parse(text, &address) ||
        !(file = file_for(symbolizer, &address)))
        return;
    nl_source_frame frames[NL_MOST_INLINED] = {0};
    int count = nl_elf_file_frames(file, address.offset, frames);
    const char *symbol = nl_elf_file_symbol(file, &address);
    frames[0].function = symbol ? symbol : frames[0].function;
    nl_string name = {0};
    nl_symbol_cache_start_entry(&symbolizer->symbols, text);
    NL_EACH (const nl_source_frame, frame, frames, NL_MAX(count, 1)) {
        nl_string_cut(&name, 0);
        if (frame->function && *frame->function)
            nl_add_demangled(&name, frame->function);
        else
            nl_add_bare_name(&name, &address);
        nl_symbol_cache_add_frame(&symbolizer->symbols, (nl_source_frame){.function = nl_string_text(&name),
                                                                          .file = frame->file ? frame->file : "",
                                                                          .line = frame->line});
    }
    nl_symbol_cache_end_entry(&symbolizer->symbols);
    symbolizer->symbols.bytes.failed |= name.failed;
    free(name.items);
}

void nl_symbolizer_add_all(nl_symbolizer *symbolizer, const nl_recording *recording)
{
    nl_text_records addresses = nl_recording_addresses(recording);
    for (uint32_t i = 0; i < addresses.count; i++)
        nl_symbolizer_add(symbolizer, addresses.items[i]->texts);
    symbolizer->symbols.bytes.failed |= addresses.failed;
    free(addresses.items);
}

void nl_symbolizer_close_files(nl_symbolizer *symbolizer)
{
    NL_EACH (const struct nl_opened, opened, symbolizer->opened.items, symbolizer->opened.count) {
        nl_elf_file_close(opened->file);
        free(opened->identity);
    }
    free(symbolizer->opened.items);
    symbolizer->opened = (__typeof__(symbolizer->opened)){0};
}
