/* Names that are too long for their place. viewers/browser/model/short_name.js does the same for the page. */
#pragma once

#include "profile/profile.h"

/* Adds `name` for one line of a terminal, in at most `max_columns` (3 or more), and returns the columns taken. What is
 * in <> or () gives way to "..." first, from the inside out, and then the middle. Where another of the profile's names
 * would look the same, the word in which they differ stays. */
size_t nl_name_show(nl_string *string, const nl_profile *profile, const char *name, size_t max_columns);
