#pragma once

#include "profile/profile.h"

/* The profile of the ranks of both, which must have the same root and no rank in common. It takes both over, and
 * gives NULL if either is NULL or memory runs out. Linear in their sizes. Associative and commutative: exactly for
 * whole numbers, to rounding for the rest. */
nl_profile *nl_merge(nl_profile *a, nl_profile *b);
