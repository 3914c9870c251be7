/* Fills a symbol cache from the files of the libraries, each of which it opens once. */
#pragma once

#include "sampling/symbols/elf_file.h"

/* It starts as zero. */
typedef struct {
    nl_symbol_cache symbols;
    NL_ARRAY(struct nl_opened {
        char *identity; /* the build id and the path */
        nl_elf_file *file;
    })
    opened;
} nl_symbolizer;

/* Gives the symbol cache this address, unless it has it. What cannot be found out is left out. */
void nl_symbolizer_add(nl_symbolizer *symbolizer, const char *address);
void nl_symbolizer_add_all(nl_symbolizer *symbolizer, const nl_recording *recording);

/* The symbol cache stays. */
void nl_symbolizer_close_files(nl_symbolizer *symbolizer);
