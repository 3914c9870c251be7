#include "sampling/symbols/symbolizer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/nanoseconds.h"
#include "base/source_version.h"
#include "profile/known_code.h"
#include "rawdata/texts.h"
#include "sampling/symbols/demangle.h"

static const struct nl_opened *library_of(nl_symbolizer *symbolizer, const nl_address *address)
{
    NL_EACH (const struct nl_opened, opened, symbolizer->opened.items, symbolizer->opened.count)
        if (strcmp(opened->identity, address->build_id) == 0)
            return opened;
    char *identity = NL_RESERVE(&symbolizer->opened, 1) ? strdup(address->build_id) : NULL;
    if (!identity)
        return NULL;
    struct nl_opened *opened = &symbolizer->opened.items[symbolizer->opened.count++];
    *opened = (struct nl_opened){.identity = identity, .file = nl_elf_file_open(address)};
    struct stat status;
    if (opened->file && stat(address->library, &status) == 0) {
        opened->built_ns = (uint64_t)nl_timespec_ns(status.st_mtim);
        if (symbolizer->built_by_ns)
            opened->built_ns = NL_MIN(opened->built_ns, symbolizer->built_by_ns);
        opened->is_users = status.st_uid == geteuid();
    }
    return opened;
}

/* The sources of somebody else's build are not looked for, since their folders may take long to mount. */
static const char *version_of(nl_symbolizer *symbolizer, const char *path, uint64_t built_ns, bool is_users)
{
    nl_string *versions = &symbolizer->versions;
    nl_lookup *starts = &symbolizer->version_starts;
    uint64_t hash = nl_hash_bytes(NL_HASH_START ^ built_ns, path, strlen(path));
    for (nl_search search = nl_lookup_start(starts, hash); !versions->failed && nl_lookup_next(starts, &search);)
        if (strcmp(versions->items + search.item, path) == 0)
            return versions->items + search.item + strlen(path) + 1;
    versions->failed |= !nl_lookup_add(starts, hash, versions->count);
    nl_string_add_bytes(versions, path, strlen(path) + 1);
    uint32_t start = versions->count;
    nl_add_source_version(versions, is_users && *path == '/' ? path : NULL, built_ns);
    nl_string_add_char(versions, '\0');
    return versions->failed ? "" : versions->items + start;
}

/* A template that was inlined for a lambda has no symbol, and its debug information has only the last part of its name.
 */
static bool lacks_std(const nl_source_frame *frame)
{
    return frame->function && *frame->function && strncmp(frame->function, "_Z", 2) != 0 && frame->file &&
           strstr(frame->file, "/include/c++/");
}

/* Python has read its sources by about the start of the run. A frame needs a name, so one that has none gets a dash. */
static void add_python(nl_symbolizer *symbolizer, const char *text, const nl_python_address *address)
{
    char *function = strndup(address->function, strcspn(address->function, "\n"));
    char *file = strndup(address->file, strcspn(address->file, "\n"));
    uint64_t read_ns = (uint64_t)(symbolizer->started + 1) * NL_SECOND_NS;
    if (function && file) {
        nl_source_frame frame = {.function = *function ? function : "-",
                                 .file = file,
                                 .version = version_of(symbolizer, file, read_ns, address->is_users),
                                 .line = address->line};
        nl_symbol_cache_start_entry(&symbolizer->symbols, text);
        nl_symbol_cache_add_frame(&symbolizer->symbols, frame);
        nl_symbol_cache_end_entry(&symbolizer->symbols);
    }
    symbolizer->symbols.bytes.failed |= !function || !file || symbolizer->versions.failed;
    free(function);
    free(file);
}

static void add_native(nl_symbolizer *symbolizer, const char *text)
{
    nl_address address;
    const struct nl_opened *library = NULL;
    if (!nl_address_parse(text, &address) || !(library = library_of(symbolizer, &address)) || !library->file)
        return;
    nl_source_frame frames[NL_MOST_INLINED] = {0};
    const char *folder = NULL, *symbol = nl_elf_file_symbol(library->file, &address);
    bool wants_lines = symbolizer->wants_c_runtime_lines || !nl_is_c_runtime(address.library);
    int count = wants_lines ? nl_elf_file_frames(library->file, address.offset, frames, &folder) : 0;
    frames[0].function = symbol ? symbol : frames[0].function;
    nl_string name = {0}, path = {0};
    nl_symbol_cache_start_entry(&symbolizer->symbols, text);
    NL_EACH (nl_source_frame, frame, frames, NL_MAX(count, 1)) {
        nl_string_cut(&name, 0);
        nl_string_add(&name, frame > frames && lacks_std(frame) ? "std::" : "");
        if (frame->function && *frame->function)
            nl_add_demangled(&name, frame->function);
        else
            nl_add_bare_name(&name, &address);
        nl_string_cut(&path, 0);
        if (frame->file && *frame->file != '/' && folder && *folder == '/')
            nl_string_format(&path, "%s/", folder);
        nl_string_add(&path, frame->file ? frame->file : "");
        frame->function = nl_string_text(&name);
        frame->file = nl_string_text(&path);
        frame->version = version_of(symbolizer, frame->file, library->built_ns, library->is_users);
        nl_symbol_cache_add_frame(&symbolizer->symbols, *frame);
    }
    nl_symbol_cache_end_entry(&symbolizer->symbols);
    symbolizer->symbols.bytes.failed |= name.failed || path.failed || symbolizer->versions.failed;
    free(name.items);
    free(path.items);
}

void nl_symbolizer_add(nl_symbolizer *symbolizer, const char *text)
{
    nl_python_address python;
    if (nl_symbol_cache_find(&symbolizer->symbols, text))
        return;
    if (nl_python_address_parse(text, &python))
        add_python(symbolizer, text, &python);
    else
        add_native(symbolizer, text);
}

void nl_symbolizer_add_all(nl_symbolizer *symbolizer, const nl_recording *recording)
{
    symbolizer->started = symbolizer->started ? symbolizer->started : recording->started;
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
    free(symbolizer->versions.items);
    free(symbolizer->version_starts.slots);
    *symbolizer = (nl_symbolizer){.symbols = symbolizer->symbols};
}

void nl_symbolizer_free(nl_symbolizer *symbolizer)
{
    nl_symbolizer_close_files(symbolizer);
    nl_symbol_cache_free(&symbolizer->symbols);
}
