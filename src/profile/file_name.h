/* Files whose names differ only in their numbers are *alike*, and share a row. Its name has # for each number that
 * differs, so that out/run7/u.0 and out/run7/u.1 are out/run7/u.#. A # counts as a number. */
#pragma once

#include "base/buffer.h"

#define NL_OTHER_FILES "(other files)" /* the row for all that are past the limit */

/* An order in which names that are alike are equal, and a hash that they share. */
int nl_file_names_compare(const char *a, const char *b);
uint64_t nl_file_name_hash(const char *name);

/* Adds the name that stands for two which are alike. */
void nl_file_names_join(nl_string *joined, const char *a, const char *b);
