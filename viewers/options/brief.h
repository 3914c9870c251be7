/* Choosing a threshold by the length of the tree. */
#pragma once

#include "profile/profile.h"

/* The rows of a tree: its paths, and the `other` of those that have hidden children. */
typedef struct {
    uint32_t paths, others;
} nl_row_count;

nl_row_count nl_rows_above(const nl_profile *profile, double percent);

/* The profile's threshold; or, if that leaves more than `most_rows`, the lowest round one that does not, up to 10%. */
double nl_threshold_for(const nl_profile *profile, uint32_t most_rows);
