/* The paths that a user's pattern picks. viewers/browser/model/search.js does the same for the page. */
#pragma once

#include "profile/profile.h"

/* For each node, whether its name matches `pattern` (base/text.h); or whether the pattern's parts between slashes match
 * it and the names just above it. A name may be spelt as the terminal prints it: with the marks of its kind, and with
 * "..." for what is left out. The caller frees them. NULL if out of memory. */
bool *nl_path_matches(const nl_profile *profile, const char *pattern);
