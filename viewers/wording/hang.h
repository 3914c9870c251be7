/* Why a recovered job stood still, in sentences. */
#pragma once

#include "profile/profile.h"

/* A line for each of a few deadlocks, collectives and waits for a message. Calls of less than a second are left out. */
void nl_add_hang(nl_string *lines, const nl_profile *profile);
