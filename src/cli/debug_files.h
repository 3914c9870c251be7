/* The ELF files under some folders, by build id. */
#pragma once

#include "cli/request.h"
#include "sampling/symbols/elf_file.h"

typedef struct {
    char *path; /* absolute */
    nl_elf_summary summary;
} nl_debug_file;

typedef NL_ARRAY(nl_debug_file) nl_debug_files;

/* Each root is a folder or a file. Free them either way. */
bool nl_debug_files_list(nl_debug_files *files, const nl_paths *roots, nl_error *error);
void nl_debug_files_free(nl_debug_files *files);

/* The one of that build that says most; or NULL. */
const nl_debug_file *nl_debug_file_of_build(const nl_debug_files *files, const char *build_id);

/* One that has the library's name, with or without an ending such as .debug; or NULL. */
const nl_debug_file *nl_debug_file_named_like(const nl_debug_files *files, const char *library);
