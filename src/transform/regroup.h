/* The same time in another tree: with some functions given back to their callers, or under other names. Paths that
 * become equal are joined. Where that changes a figure, its spread over ranks is known only if all ranks' rows were
 * kept. All give NULL if out of memory. */
#pragma once

#include "profile/profile.h"

/* Each has an item for each node, or is NULL. */
typedef struct {
    const bool *is_absorbed;      /* its self time goes to its parent, and its children move up */
    const char *const *new_names; /* NULL for a node that keeps its own */
    uint32_t *new_index;          /* gets the node that has its self time */
} nl_regrouping;

nl_profile *nl_regroup(const nl_profile *profile, nl_regrouping plan);

/* The tree of events alone. */
nl_profile *nl_without_functions(const nl_profile *profile);

/* Charges the insides of each runtime to the call that entered it. `new_index` is as above. */
nl_profile *nl_without_runtime_insides(const nl_profile *profile, uint32_t *new_index);

/* Whether that would change anything. */
bool nl_has_runtime_insides(const nl_profile *profile);
