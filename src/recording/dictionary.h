/* What places in the code are called. A recording holds only addresses, as texts that mean the same in every process.
 * One process looks them up in the libraries' files, and the dictionary that it makes is plain bytes for the others. */
#ifndef NL_RECORDING_DICTIONARY_H
#define NL_RECORDING_DICTIONARY_H

#include "base/lookup.h"
#include "recording/recording.h"

/* The offset in the library, that of its function, the library's build id, and its path. */
#define NL_ADDRESS_FORMAT "%lx %lx %s %s"

typedef struct {
    uint64_t offset, function;
    const char *build_id, *library; /* the first ends at a space */
} nl_address;

bool nl_address_parse(const char *text, nl_address *address);

/* A function at an address. Inlining makes several. */
typedef struct {
    const char *function, *file; /* "" for a file that is not known */
    uint32_t line;
} nl_source_frame;

/* For each address: its text, three texts for each frame from the outermost, and an empty text. */
typedef struct {
    nl_string bytes;
    nl_lookup entries;
} nl_dictionary;

/* Start an entry, add its frames, and end it. */
void nl_dictionary_start_entry(nl_dictionary *dictionary, const char *address);
void nl_dictionary_add_frame(nl_dictionary *dictionary, nl_source_frame frame);
void nl_dictionary_end_entry(nl_dictionary *dictionary);

/* After its bytes have been copied from another. */
void nl_dictionary_index(nl_dictionary *dictionary);

/* Where the frames of this address start, or NULL. A dictionary that is NULL has none. */
const char *nl_dictionary_find(const nl_dictionary *dictionary, const char *address);
bool nl_dictionary_next_frame(const char **at, nl_source_frame *frame);

void nl_dictionary_free(nl_dictionary *dictionary);

/* The name of a function that has no symbol. */
void nl_add_bare_name(nl_string *name, const nl_address *address);

#endif
