#pragma once

#include "profile/profile.h"

/* The one path that `text` stands for: a whole path, or else a name or the ending of a path, as reports print them.
 * NL_NONE after a failure, whose message lists the candidates if there are several. `name` is the profile's. */
uint32_t nl_find_subtree(const nl_profile *profile, const char *text, const char *name, nl_error *error);
