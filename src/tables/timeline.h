/* The moments of a run, and the totals of each. */
#ifndef NL_TABLES_TIMELINE_H
#define NL_TABLES_TIMELINE_H

#include "profile/profile.h"
#include "profile/sample_times.h"

typedef struct nl_timeline {
    uint64_t origin; /* the same on ranks whose clocks one init aligned, and 0 for a clock of the program's */
    nl_sample_window window;
} nl_timeline;

/* All ranks at one moment. One that had not started, or had ended, is in neither count. */
typedef struct nl_sample_totals {
    uint32_t waiting, working;
    uint64_t resident_sum, resident_max; /* bytes; 0 if they are not known */
    int32_t resident_max_rank;
} nl_sample_totals;

/* NULL if it has none. */
static inline const nl_timeline *nl_profile_timeline(const nl_profile *profile)
{
    return profile->timeline.count ? profile->timeline.items : NULL;
}

/* Past this many pairs of a path and a moment at which ranks that are not kept were in it, a profile has fewer moments.
 */
enum { NL_MOST_SHARED_OCCUPANCIES = 100000 };

/* Before a merge: gives both the same moments. If one has no timeline, or one of another origin, neither keeps its own.
 */
void nl_timelines_align(nl_profile *a, nl_profile *b);

/* After a merge. Crowds only grow, so the outcome does not depend on the order of merging. */
void nl_timeline_bound(nl_profile *profile);

#endif
