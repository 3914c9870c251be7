/* Smaller profiles, for showing. */
#pragma once

#include "profile/numbered.h"

/* All zero keeps everything. */
typedef struct {
    uint32_t root;               /* the node that becomes the root */
    uint32_t levels;             /* how many to keep, the root's among them; 0 for all */
    double threshold_ns;         /* hide a path whose thread time is below this even on its slowest rank */
    uint32_t metric;             /* unless it has at least `least_amount` of this, */
    double least_amount;         /* if that is not 0 */
    const bool *matches;         /* for each node: keep only paths through one that matches, and their ancestors */
    const nl_numbered *numbered; /* hide each of these sets, as an NL_OTHER that is named by its pattern */
} nl_selection;

/* The time in hidden paths stays in the picture: as one NL_OTHER child of the parent. NULL if out of memory. */
nl_profile *nl_prune(const nl_profile *profile, nl_selection selection);

/* `percent` of the run. */
double nl_threshold_ns(const nl_profile *profile, double percent);
