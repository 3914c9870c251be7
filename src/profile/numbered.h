/* Siblings whose names hold a number that differs from rank to rank, as in "patch 3 of rank 17". They make the tree
 * grow with the job, and hide that the ranks do the same. */
#pragma once

#include "profile/profile.h"

/* At least 32 events or stages of one parent, from several ranks but each from only one, that differ only in digits. */
typedef struct {
    uint32_t parent;
    nl_span members; /* in `nodes`, ascending */
} nl_numbered_set;

typedef struct {
    NL_ARRAY(nl_numbered_set) sets; /* by parent; `failed` if out of memory */
    nl_indices nodes;
} nl_numbered;

nl_numbered nl_numbered_find(const nl_profile *profile);

/* False if it had run out of memory. */
bool nl_numbered_free(nl_numbered *numbered);

/* The name of a member, with # for each run of digits. */
void nl_add_name_pattern(nl_string *string, const nl_profile *profile, uint32_t member);
