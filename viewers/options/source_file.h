/* The text of a source file that a profile names. */
#pragma once

#include "base/source_version.h"

enum { NL_LINES_AROUND = 2 }; /* are shown on each side of a hot one */

typedef struct {
    nl_string path; /* at which it was found; empty if it was not */
    nl_source_text content;
    nl_source_state state;
    nl_indices starts; /* of its lines, each of which is a C string */
} nl_source_file;

/* Looks for each ending of `path` under `folder`, unless that is NULL, and prefers a file that is as it was built. Only
 * with `may_leave_folder` does it also try the path itself, since a profile can name any file. */
nl_source_file nl_source_file_find(const char *path, const char *version, const char *folder, bool may_leave_folder);

/* Adds the line as a terminal may show it, with spaces for tabs. Nothing if the file has no such line. */
void nl_add_source_line(nl_string *string, const nl_source_file *source, uint32_t number, size_t max_columns);

/* False if it had run out of memory. */
bool nl_source_file_free(nl_source_file *source);
