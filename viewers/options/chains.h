/* The rows of functions that a tree can do without. */
#pragma once

#include "profile/profile.h"

/* Whether a tree with this threshold has the path. */
bool nl_is_above_threshold(const nl_profile *profile, uint32_t index, double threshold_ns);

/* A *link* is a function whose time, but for less than the threshold, is all in one other function of the program's. Of
 * a chain of links only the first is shown, if it has a name. */
bool nl_is_passed_over(const nl_profile *profile, uint32_t index, double threshold_ns);

/* Whether the children that are below the threshold get a row for their sum. Under a function they do so only if they
 * reach it together, and stand beside others. */
bool nl_has_row_for_hidden(const nl_profile *profile, uint32_t index, double threshold_ns);
