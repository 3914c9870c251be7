#pragma once

#include "profile/profile.h"

/* The profile of one of the ranks whose rows were kept. Rows do not hold single calls or loops, so those become
 * unknown. NULL if out of memory. */
nl_profile *nl_one_rank(const nl_profile *profile, int32_t rank);
