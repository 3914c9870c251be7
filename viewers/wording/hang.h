/* Why a recovered job stood still, in sentences. */
#ifndef NL_WORDING_HANG_H
#define NL_WORDING_HANG_H

#include "profile/profile.h"

/* A line for each of a few deadlocks, collectives and waits for a message. Calls of less than a second are left out. */
void nl_add_hang(nl_string *lines, const nl_profile *profile);

#endif
