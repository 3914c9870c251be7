/* Changes to a profile that is about to be merged with others from files. */
#ifndef NL_RENUMBER_H
#define NL_RENUMBER_H

#include "profile/profile.h"

/* Its ranks become first, first + 1 and so on, in their order. False if out of memory. */
bool nl_renumber(nl_profile *profile, int32_t first);

/* Leaves only the statistics over ranks. */
void nl_drop_rows(nl_profile *profile);

#endif
