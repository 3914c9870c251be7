/* Where the time went, in words for the terminal and the page. */
#pragma once

#include "analysis/activities.h"

extern const char *const nl_activity_labels[NL_ACTIVITIES];

/* One part of the run. */
typedef struct {
    const char *word, *label; /* the first is an activity's, or "absent" for the time in which a rank was not there */
    double ns;
    bool is_estimate;
} nl_share;

typedef struct {
    nl_share items[NL_ACTIVITIES + 1];
    uint32_t count;
} nl_shares;

/* Those that are worth showing, which add up to the elapsed time. None if the profile knows nothing but compute. */
nl_shares nl_run_shares(const nl_profile *profile);

/* "Time: compute 61.0%, MPI 30.0%, blocked ~9.0%", and a line end; or nothing. */
void nl_add_shares(nl_string *line, const nl_profile *profile);

/* "By activity: compute +1.20 s, MPI -300 ms.", and a line end; or nothing. */
void nl_add_split_change(nl_string *line, const nl_split *old, const nl_split *new);

/* What stands in place of efficiencies that would mislead. */
#define NL_EFFICIENCIES_MISLEAD "Efficiencies say little here, since they count time blocked or without a core as work"
