/* Redirects the calls of a function by patching global offset tables, in whatever order the libraries were linked. */
#pragma once

#include "loader/backend.h"

/* The libraries that are loaded now, and the executable, call `replacement` from here on where they called `name`,
 * which is at `original`. A call through a pointer that the program has kept, or from a library loaded later, is
 * missed. */
void nl_got_patch(const char *name, nl_function original, nl_function replacement);
