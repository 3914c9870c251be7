/* What the terminal and the page say of memory. */
#pragma once

#include "analysis/memory.h"

/* "980 MB on rank 1". The profile must have peaks. */
void nl_add_peak(nl_string *string, const nl_profile *profile);

/* A line for each: the largest rank, the fullest host, and the heap. Nothing if the profile has no peaks. */
void nl_add_memory(nl_string *lines, const nl_profile *profile);

/* "The holders of the heap on rank 1", and what their figures mean. */
void nl_add_holders_title(nl_string *string, const nl_profile *profile, const nl_holders *holders);
void nl_add_holders_key(nl_string *string, const nl_holders *holders);
