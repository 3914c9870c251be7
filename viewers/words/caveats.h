#ifndef NL_CAVEATS_H
#define NL_CAVEATS_H

#include "profile/profile.h"

/* Adds a line for each reason why a difference between two runs may not be what it seems. */
void nl_add_caveats(nl_string *lines, const nl_profile *old, const nl_profile *new);

#endif
