/* How and when a run was cut short, in sentences. */
#pragma once

#include "profile/profile.h"

/* "cut short by SIGTERM after 11 h 58 min; rank 5 crashed first, in solve/assemble". False if that is not known. */
bool nl_add_how_it_ended(nl_string *string, const nl_profile *profile);

/* A line with that, and one about ranks that have less of the run than the others. */
void nl_add_ending(nl_string *lines, const nl_profile *profile);
