/* The symbols and debug information of one library, read by elfutils. It looks on this machine's disks only. */
#pragma once

#include "sampling/symbols/symbol_cache.h"

typedef struct nl_elf_file nl_elf_file;

/* NULL if it cannot be read, or is no longer the build that ran. */
nl_elf_file *nl_elf_file_open(const nl_address *address);
void nl_elf_file_close(nl_elf_file *file);

/* The symbol that covers the address, or NULL. */
const char *nl_elf_file_symbol(const nl_elf_file *file, const nl_address *address);

/* The same for one address of a file that is not kept open, since the program is still running. The caller frees it. */
char *nl_elf_symbol_at(const char *path, uint64_t offset);

enum { NL_MOST_INLINED = 32 };

/* The frames at the address, outermost first, each with a symbol or a plain name. The first one's may be NULL. Returns
 * how many; 0 without debug information. `folder` gets the compiler's, or NULL. The texts last until the file is
 * closed. */
int nl_elf_file_frames(const nl_elf_file *file, uint64_t offset, nl_source_frame frames[NL_MOST_INLINED],
                       const char **folder);

enum { NL_BUILD_ID_BYTES = 65 };

typedef struct {
    char build_id[NL_BUILD_ID_BYTES]; /* its start, in hexadecimal; empty if it has none */
    bool has_symbols;                 /* beyond those that it exports */
    bool has_lines;
} nl_elf_summary;

/* Of the file alone, without any debug file that it names. False if it is no ELF file, or elfutils is missing. */
bool nl_elf_summarize(const char *path, nl_elf_summary *summary);

/* Whether this build has it, and it can be loaded. */
bool nl_has_elfutils(void);
