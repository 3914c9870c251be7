/* The sample times of a run, and the totals over all ranks at each. */
#pragma once

#include "profile/profile.h"
#include "profile/sample_times.h"

typedef struct nl_timeline {
    uint64_t origin; /* the same on ranks whose clocks one init aligned, and 0 for a clock of the program's */
    nl_sample_window window;
} nl_timeline;

/* All ranks at one sample. One that had not started, or had ended, is in neither count. */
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

/* The time that one sample stands for. The profile must have a timeline. */
static inline double nl_timeline_interval_ns(const nl_profile *profile)
{
    return (double)nl_interval_ns(profile->timeline.items->window.level);
}

/* The limit on nl_occupancy_count_shared. Past it, the timeline is thinned. */
enum { NL_MOST_SHARED_OCCUPANCIES = 100000 };

/* Before a merge: gives both the same samples. If one has no timeline, or one of another origin, neither keeps its own.
 */
void nl_timelines_align(nl_profile *a, nl_profile *b);

/* After the last merge: one that counts from 1970 starts at its first sample instead. Each sample stays in its
 * interval, though not at the instant that the rule gives for its new number. */
void nl_timeline_rebase(nl_profile *profile);

/* After a merge: thins it to that limit. The count only grows, so the outcome does not depend on the order of merging.
 */
void nl_timeline_bound(nl_profile *profile);
