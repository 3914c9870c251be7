/* Merges profiles that come one at a time, in the order of their ranks. It pairs them as a reduction does
 * (schedule.h), so the result is the same to the last bit, and it holds O(log count) of them. */
#pragma once

#include "profile/profile.h"

typedef struct {
    nl_profile *held[64]; /* the one at [i] is the merge of 2^i */
    uint64_t count;
} nl_merge_tree;

/* Takes the profile. NULL stands for a lack of memory. */
void nl_merge_tree_add(nl_merge_tree *merge_tree, nl_profile *profile);

/* Empties the tree. NULL if it was empty, or memory ran out. */
nl_profile *nl_merge_tree_finish(nl_merge_tree *merge_tree);
