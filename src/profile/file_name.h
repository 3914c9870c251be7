/* Files whose names differ only in their numbers are *alike*, and share a row. Its name has # for each number that
 * differs, so that out/run7/u.0 and out/run7/u.1 are out/run7/u.#. A # counts as a number. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NL_OTHER_FILES "(other files)" /* the row for all that are past the limit */
#define NL_FAILED_OPENS "(failed opens)"

/* An order in which names that are alike are equal, and a hash that they share. */
int nl_file_names_compare(const char *a, const char *b);
uint64_t nl_file_name_hash(const char *name);

/* Makes `name` stand for another too, which is like it. It gets no longer. Returns whether it has changed. */
bool nl_file_name_widen(char *name, const char *other);
