/* Where the time of the main threads went, by activity. */
#pragma once

#include "tables/activities.h"

/* Inclusive. An activity that is unknown is NaN, and its time counts as compute. */
typedef struct {
    double ns[NL_ACTIVITIES];
} nl_split;

/* For each node, as means over ranks; and for each row, of which only the main threads' are known. The caller frees
 * them. NULL if out of memory. */
nl_split *nl_split_by_node(const nl_profile *profile);
nl_split *nl_split_by_row(const nl_profile *profile);

/* That of the root. */
nl_split nl_run_split(const nl_profile *profile);

/* The activity with the most. */
nl_activity nl_main_activity(const nl_split *split);

/* Whether anything but compute is known. */
bool nl_split_says_anything(const nl_split *split);

/* Makes unknown in `split` what is unknown in `other`, so that compute means the same in both. */
void nl_split_forget_like(nl_split *split, const nl_split *other);

/* Whether some of the profile's time in that activity comes from samples, or from totals of the kernel's. */
bool nl_activity_is_estimate(const nl_profile *profile, nl_activity activity);
