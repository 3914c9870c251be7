/* Fills a dictionary from the files of the libraries, each of which it opens once. */
#ifndef NL_SYMBOLS_NAMER_H
#define NL_SYMBOLS_NAMER_H

#include "symbols/code_file.h"

/* It starts as zero. */
typedef struct {
    nl_dictionary dictionary;
    NL_ARRAY(struct nl_opened {
        char *identity; /* the build id and the path */
        nl_code_file *file;
    })
    opened;
} nl_namer;

/* Gives the dictionary this address, unless it has it. What cannot be found out is left out. */
void nl_namer_add(nl_namer *namer, const char *address);
void nl_namer_add_all(nl_namer *namer, const nl_recording *recording);

/* The dictionary stays. */
void nl_namer_close_files(nl_namer *namer);

#endif
