/* The functions and source lines of addresses. One process looks them up in the files of the libraries, and this cache
 * is plain bytes, which it broadcasts to the others. */
#pragma once

#include "base/lookup.h"
#include "rawdata/address.h"
#include "rawdata/recording.h"

/* A function at an address. Inlining makes several. */
typedef struct {
    const char *function, *file; /* "" for a file that is not known */
    const char *version;         /* of that file (base/source_version.h); without one, it has the time of the build */
    uint32_t line;
} nl_source_frame;

/* For each address: its text, four texts for each frame from the outermost, and an empty text. */
typedef struct {
    nl_string bytes;
    nl_lookup entries;
} nl_symbol_cache;

/* Start an entry, add its frames, and end it. */
void nl_symbol_cache_start_entry(nl_symbol_cache *symbols, const char *address);
void nl_symbol_cache_add_frame(nl_symbol_cache *symbols, nl_source_frame frame);
void nl_symbol_cache_end_entry(nl_symbol_cache *symbols);

/* After its bytes have been copied from another. */
void nl_symbol_cache_index(nl_symbol_cache *symbols);

/* Where the frames of this address start, or NULL. A symbol cache that is NULL has none. */
const char *nl_symbol_cache_find(const nl_symbol_cache *symbols, const char *address);
bool nl_symbol_cache_next_frame(const char **at, nl_source_frame *frame);

/* The innermost frame of this address that is in no runtime, or else its outermost. Its texts are empty if it has none.
 */
nl_source_frame nl_symbol_cache_own_frame(const nl_symbol_cache *symbols, const char *address);

void nl_symbol_cache_free(nl_symbol_cache *symbols);
