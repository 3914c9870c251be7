/* The moments of a run, and the totals of each. */
#ifndef NL_TABLES_TIMELINE_H
#define NL_TABLES_TIMELINE_H

#include "profile/profile.h"

/* Past this many pairs of a path and a moment at which ranks that are not kept were in it, a profile has fewer moments.
 */
enum { NL_MOST_SHARED_OCCUPANCIES = 100000 };

/* Before a merge: gives both the same moments. If one has no timeline, or one of another origin, neither keeps its own.
 */
void nl_timelines_align(nl_profile *a, nl_profile *b);

/* After a merge. Crowds only grow, so the outcome does not depend on the order of merging. */
void nl_timeline_bound(nl_profile *profile);

#endif
