#ifndef NL_MERGE_H
#define NL_MERGE_H

#include "profile/profile.h"

/* The profile of the ranks of both, which must have the same root and no rank in common. It takes both over, and
 * gives NULL if either is NULL or memory runs out. Linear in their sizes. Associative and commutative: exactly for
 * whole numbers, to rounding for the rest. */
nl_profile *nl_merge(nl_profile *a, nl_profile *b);

/* Adds the calls and threads of `from`, which are other calls on other threads, to those of `into`.
 * `into` must still have its own count of calls. */
void nl_merge_calls(nl_node *into, const nl_node *from);

#endif
