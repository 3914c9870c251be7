/* A run that lacks a path either never entered it, or *hides* it, as PETSc's reports and pruned profiles do with small
 * paths. The figures of a hidden path are unknown, and not zero. */
#pragma once

#include "profile/profile.h"

/* How a profile hides paths. Take it before any selection, since what that folds away is left out of all runs alike. */
typedef struct {
    bool has_other;
    double unlisted_ns; /* a shorter path may be missing although no `other` stands for it */
} nl_hiding;

nl_hiding nl_hiding_of(const nl_profile *profile);

static inline bool nl_hides_any(nl_hiding hiding)
{
    return hiding.has_other || hiding.unlisted_ns > 0;
}

/* What a run has of one path. */
typedef struct {
    bool is_there, is_hidden;
    double most_hidden_ns; /* that a hidden path can have taken; of one that is there, a hidden child */
} nl_presence;

/* For each node of `shape`, in which `places` has those of the profile. The caller frees them. NULL if out of memory.
 */
nl_presence *nl_find_hidden(const nl_profile *shape, const nl_profile *profile, const uint32_t *places,
                            nl_hiding hiding);
