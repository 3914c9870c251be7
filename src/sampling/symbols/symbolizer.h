/* Fills a symbol cache from the files of the libraries, each of which it opens once. */
#pragma once

#include "sampling/symbols/elf_file.h"

/* It starts as zero. */
typedef struct {
    nl_symbol_cache symbols;
    int64_t started;            /* the run, in seconds since 1970; needed only for lines of Python */
    uint64_t built_by_ns;       /* if not 0, the next library that it opens is a copy of one that was built by then */
    bool wants_c_runtime_lines; /* they count for nothing in a report, and unpacking them takes 40 ms */
    NL_ARRAY(struct nl_opened {
        char *identity; /* the build id and the path */
        nl_elf_file *file;
        uint64_t built_ns;
        bool is_users;
    })
    opened;
    /* Pairs of a source's path and its version, so that each is read once for a library. */
    nl_string versions;
    nl_lookup version_starts;
} nl_symbolizer;

/* Gives the symbol cache this address, unless it has it. What cannot be found out is left out. */
void nl_symbolizer_add(nl_symbolizer *symbolizer, const char *address);
void nl_symbolizer_add_all(nl_symbolizer *symbolizer, const nl_recording *recording);

/* The symbol cache stays. */
void nl_symbolizer_close_files(nl_symbolizer *symbolizer);

void nl_symbolizer_free(nl_symbolizer *symbolizer);
