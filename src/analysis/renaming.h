/* The name of a sampled function does not outlast a rebuild: lambdas are renumbered, stripped code moves, and the
 * compiler inlines other things. This says what the gate can hold each path against all the same.
 *
 * An event is judged once, over all its call sites. A function is allowed whatever the code around it has lost, since
 * that may be its own work under the old name. */
#pragma once

#include "analysis/comparison.h"

typedef struct {
    bool is_judged;
    nl_figure figure;
    double moved; /* the most that can have come from other paths; it counts as the path's own in the old runs */
} nl_trial;

/* For each path. The caller frees them. NULL if out of memory. */
nl_trial *nl_plan_trials(const nl_comparison *comparison);
