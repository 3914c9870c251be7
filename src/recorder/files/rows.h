/* From the name of a file to its row (rawdata/files.h). These take nothing from the heap that they cannot go without.
 */
#pragma once

#include "rawdata/files.h"

/* Both need the lock, and give 0 if there is no memory. The first counts the file, unless it has seen this name. The
 * second is for a row that stands for no file of its own. */
nl_file_row nl_row_of_file(const char *name);
nl_file_row nl_row_named(const char *title);

/* Whether some files have no row for their name. */
bool nl_file_rows_are_full(void);
