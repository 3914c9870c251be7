/* Choosing a threshold by the length of the tree. */
#pragma once

#include "profile/profile.h"

/* The paths of a tree, and its rows, which have an `other` for hidden paths and pass over chains. */
typedef struct {
    uint32_t paths, rows;
} nl_row_count;

nl_row_count nl_rows_above(const nl_profile *profile, double percent);

/* The profile's threshold; or, if that leaves more than `most_rows`, the lowest round one that does not, up to 10%. */
double nl_threshold_for(const nl_profile *profile, uint32_t most_rows);

/* How many rows a brief tree has: with the rest of the report, a screen or two. */
uint32_t nl_brief_rows(const nl_profile *profile);
