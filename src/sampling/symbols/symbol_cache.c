#include "sampling/symbols/symbol_cache.h"

#include <stdlib.h>
#include <string.h>

#include "profile/classify.h"

static uint64_t hash_of(const char *text)
{
    return nl_hash_bytes(NL_HASH_START, text, strlen(text));
}

static void add_text(nl_symbol_cache *symbols, const char *text)
{
    nl_string_add_bytes(&symbols->bytes, text, strnlen(text, NL_MAX_NAME_BYTES));
    nl_string_add_char(&symbols->bytes, '\0');
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

void nl_symbol_cache_start_entry(nl_symbol_cache *symbols, const char *address)
{
    symbols->bytes.failed |= !nl_lookup_add(&symbols->entries, hash_of(address), symbols->bytes.count);
    add_text(symbols, address);
}

void nl_symbol_cache_add_frame(nl_symbol_cache *symbols, nl_source_frame frame)
{
    add_text(symbols, frame.function);
    add_text(symbols, frame.file);
    add_text(symbols, frame.version);
    nl_string_add_integer(&symbols->bytes, frame.line);
    add_text(symbols, "");
}

void nl_symbol_cache_end_entry(nl_symbol_cache *symbols)
{
    add_text(symbols, "");
}

bool nl_symbol_cache_next_frame(const char **at, nl_source_frame *frame)
{
    if (!**at)
        return false;
    const char *file = after(*at), *version = after(file), *line = after(version);
    *frame =
        (nl_source_frame){.function = *at, .file = file, .version = version, .line = (uint32_t)strtoul(line, NULL, 10)};
    *at = after(line);
    return true;
}

void nl_symbol_cache_index(nl_symbol_cache *symbols)
{
    nl_string *bytes = &symbols->bytes;
    for (uint32_t start = 0; start < bytes->count;) {
        bytes->failed |= !nl_lookup_add(&symbols->entries, hash_of(bytes->items + start), start);
        const char *at = after(bytes->items + start);
        while (nl_symbol_cache_next_frame(&at, &(nl_source_frame){0}))
            continue;
        start = (uint32_t)(at + 1 - bytes->items);
    }
}

const char *nl_symbol_cache_find(const nl_symbol_cache *symbols, const char *address)
{
    if (!symbols || symbols->bytes.failed)
        return NULL;
    const nl_lookup *entries = &symbols->entries;
    for (nl_search search = nl_lookup_start(entries, hash_of(address)); nl_lookup_next(entries, &search);)
        if (strcmp(symbols->bytes.items + search.item, address) == 0)
            return after(symbols->bytes.items + search.item);
    return NULL;
}

nl_source_frame nl_symbol_cache_own_frame(const nl_symbol_cache *symbols, const char *address)
{
    nl_source_frame own = {.function = "", .file = "", .version = ""};
    const char *frames = nl_symbol_cache_find(symbols, address);
    for (nl_source_frame frame; frames && nl_symbol_cache_next_frame(&frames, &frame);)
        if (!*own.function || nl_classify(NL_FUNCTION_KIND, frame.function, "").category != NL_OF_RUNTIME)
            own = frame;
    return own;
}

void nl_symbol_cache_free(nl_symbol_cache *symbols)
{
    free(symbols->bytes.items);
    free(symbols->entries.slots);
    *symbols = (nl_symbol_cache){0};
}
