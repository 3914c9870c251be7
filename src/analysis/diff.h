/* Two runs side by side. */
#ifndef NL_DIFF_H
#define NL_DIFF_H

#include "profile/profile.h"

/* Two profiles of one shape, the union of the runs' paths, so that a node has the same index in both. A path that a
 * run lacks has no ranks there, and zeros. The nodes have their times and calls, and nothing else. */
typedef struct {
    nl_profile *old, *new;
} nl_diff;

/* The roots match whatever their names. If either run does not know stages from events, names alone are matched.
 * False if out of memory. Free it either way. */
bool nl_diff_make(nl_diff *diff, const nl_profile *old, const nl_profile *new);
void nl_diff_free(nl_diff *diff);

/* The path in both runs whose thread time grew by the greatest factor, if that is more than `percent`; else NL_NONE.
 * One that takes less than `least_percent` of the new run does not count. */
uint32_t nl_diff_regression(const nl_diff *diff, double percent, double least_percent);

#endif
