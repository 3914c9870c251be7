#include "recording/dictionary.h"

#include <stdlib.h>
#include <string.h>

bool nl_address_parse(const char *text, nl_address *address)
{
    char *rest;
    address->offset = strtoull(text, &rest, 16);
    address->function = strtoull(rest, &rest, 16);
    const char *space = rest != text && *rest == ' ' ? strchr(rest + 1, ' ') : NULL;
    address->build_id = rest + 1;
    address->library = space ? space + 1 : "";
    return space;
}

void nl_add_bare_name(nl_string *name, const nl_address *address)
{
    const char *slash = strrchr(address->library, '/');
    nl_string_format(name, "%s+0x%llx", slash ? slash + 1 : address->library, (unsigned long long)address->function);
}

static uint64_t hash_of(const char *text)
{
    return nl_hash_bytes(NL_HASH_START, text, strlen(text));
}

static void add_text(nl_dictionary *dictionary, const char *text)
{
    nl_string_add_bytes(&dictionary->bytes, text, strnlen(text, NL_MAX_NAME_BYTES));
    nl_string_add_char(&dictionary->bytes, '\0');
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

void nl_dictionary_start_entry(nl_dictionary *dictionary, const char *address)
{
    dictionary->bytes.failed |= !nl_lookup_add(&dictionary->entries, hash_of(address), dictionary->bytes.count);
    add_text(dictionary, address);
}

void nl_dictionary_add_frame(nl_dictionary *dictionary, nl_source_frame frame)
{
    add_text(dictionary, frame.function);
    add_text(dictionary, frame.file);
    nl_string_add_integer(&dictionary->bytes, frame.line);
    add_text(dictionary, "");
}

void nl_dictionary_end_entry(nl_dictionary *dictionary)
{
    add_text(dictionary, "");
}

bool nl_dictionary_next_frame(const char **at, nl_source_frame *frame)
{
    if (!**at)
        return false;
    const char *file = after(*at), *line = after(file);
    *frame = (nl_source_frame){.function = *at, .file = file, .line = (uint32_t)strtoul(line, NULL, 10)};
    *at = after(line);
    return true;
}

void nl_dictionary_index(nl_dictionary *dictionary)
{
    nl_string *bytes = &dictionary->bytes;
    for (uint32_t start = 0; start < bytes->count;) {
        bytes->failed |= !nl_lookup_add(&dictionary->entries, hash_of(bytes->items + start), start);
        const char *at = after(bytes->items + start);
        while (nl_dictionary_next_frame(&at, &(nl_source_frame){0}))
            continue;
        start = (uint32_t)(at + 1 - bytes->items);
    }
}

const char *nl_dictionary_find(const nl_dictionary *dictionary, const char *address)
{
    if (!dictionary || dictionary->bytes.failed)
        return NULL;
    const nl_lookup *entries = &dictionary->entries;
    for (nl_search search = nl_lookup_start(entries, hash_of(address)); nl_lookup_next(entries, &search);)
        if (strcmp(dictionary->bytes.items + search.item, address) == 0)
            return after(dictionary->bytes.items + search.item);
    return NULL;
}

void nl_dictionary_free(nl_dictionary *dictionary)
{
    free(dictionary->bytes.items);
    free(dictionary->entries.slots);
    *dictionary = (nl_dictionary){0};
}
