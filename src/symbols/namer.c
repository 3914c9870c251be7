#include "symbols/namer.h"

#include <stdlib.h>
#include <string.h>

#include "recording/glossary.h"
#include "symbols/source_name.h"

static const nl_code_file *file_for(nl_namer *namer, const nl_address *address)
{
    NL_EACH (const struct nl_opened, opened, namer->opened.items, namer->opened.count)
        if (strcmp(opened->identity, address->build_id) == 0)
            return opened->file;
    char *identity = NL_RESERVE(&namer->opened, 1) ? strdup(address->build_id) : NULL;
    if (!identity)
        return NULL;
    nl_code_file *file = nl_code_file_open(address);
    namer->opened.items[namer->opened.count++] = (struct nl_opened){.identity = identity, .file = file};
    return file;
}

void nl_namer_add(nl_namer *namer, const char *text)
{
    nl_address address;
    const nl_code_file *file = NULL;
    if (nl_dictionary_find(&namer->dictionary, text) || !nl_address_parse(text, &address) ||
        !(file = file_for(namer, &address)))
        return;
    nl_source_frame frames[NL_MOST_INLINED] = {0};
    int count = nl_code_file_frames(file, address.offset, frames);
    const char *symbol = nl_code_file_symbol(file, &address);
    frames[0].function = symbol ? symbol : frames[0].function;
    nl_string name = {0};
    nl_dictionary_start_entry(&namer->dictionary, text);
    NL_EACH (const nl_source_frame, frame, frames, NL_MAX(count, 1)) {
        nl_string_cut(&name, 0);
        if (frame->function && *frame->function)
            nl_add_source_name(&name, frame->function);
        else
            nl_add_bare_name(&name, &address);
        nl_dictionary_add_frame(&namer->dictionary, (nl_source_frame){.function = nl_string_text(&name),
                                                                      .file = frame->file ? frame->file : "",
                                                                      .line = frame->line});
    }
    nl_dictionary_end_entry(&namer->dictionary);
    namer->dictionary.bytes.failed |= name.failed;
    free(name.items);
}

void nl_namer_add_all(nl_namer *namer, const nl_recording *recording)
{
    nl_text_records addresses = nl_recording_addresses(recording);
    for (uint32_t i = 0; i < addresses.count; i++)
        nl_namer_add(namer, addresses.items[i]->texts);
    namer->dictionary.bytes.failed |= addresses.failed;
    free(addresses.items);
}

void nl_namer_close_files(nl_namer *namer)
{
    NL_EACH (const struct nl_opened, opened, namer->opened.items, namer->opened.count) {
        nl_code_file_close(opened->file);
        free(opened->identity);
    }
    free(namer->opened.items);
    namer->opened = (__typeof__(namer->opened)){0};
}
