/* The facts of a profile: programs, hosts, metadata and warnings, each with the ranks on which it holds. */
#ifndef NL_TABLES_METADATA_H
#define NL_TABLES_METADATA_H

#include "profile/profile.h"

/* `ranks` is a set in the profile's own ranges. */
void nl_metadata_add(nl_profile *profile, nl_metadata_kind kind, const char *subject, const char *detail,
                     uint64_t count, nl_span ranks);

/* Sorts the facts and joins those that say the same. Past NL_MAX_DISTINCT_TEXTS, the first in that order stay and the
 * others are joined as one, a choice that does not depend on the order of merging. */
void nl_metadata_tidy(nl_profile *profile);

#endif
