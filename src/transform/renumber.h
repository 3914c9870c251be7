#pragma once

#include "profile/profile.h"

/* Its ranks become first, first + 1 and so on, in their order. False if out of memory. */
bool nl_renumber(nl_profile *profile, int32_t first);
