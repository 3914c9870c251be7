/* Merges profiles that come one at a time, in the order of their ranks. It pairs them as a reduction does
 * (schedule.h), so the result is the same to the last bit, and it holds O(log count) of them. */
#ifndef NL_PILE_H
#define NL_PILE_H

#include "profile/profile.h"

typedef struct {
    nl_profile *held[64]; /* the one at [i] is the merge of 2^i */
    uint64_t count;
} nl_pile;

/* Takes the profile. NULL stands for a lack of memory. */
void nl_pile_add(nl_pile *pile, nl_profile *profile);

/* Empties the pile. NULL if it was empty, or memory ran out. */
nl_profile *nl_pile_finish(nl_pile *pile);

#endif
