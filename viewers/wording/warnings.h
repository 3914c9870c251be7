#pragma once

#include "profile/profile.h"

/* Adds a line for each kind of misuse in the profile, and one for events that were still open. */
void nl_warnings(nl_string *lines, const nl_profile *profile);

/* Of those, only the ones about what a spool lacks. */
void nl_spool_warnings(nl_string *lines, const nl_profile *profile);

/* Whether one of them says that of the name in NESTLOG_STEP. */
bool nl_step_matched_nothing(const nl_profile *profile);
