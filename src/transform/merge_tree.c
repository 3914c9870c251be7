#include "transform/merge_tree.h"

#include "transform/merge.h"

void nl_merge_tree_add(nl_merge_tree *merge_tree, nl_profile *profile)
{
    int level = 0;
    for (; merge_tree->count >> level & 1; level++)
        profile = nl_merge(merge_tree->held[level], profile);
    merge_tree->held[level] = profile;
    merge_tree->count++;
}

nl_profile *nl_merge_tree_finish(nl_merge_tree *merge_tree)
{
    nl_profile *merged = NULL;
    bool is_first = true;
    for (int level = 0; level < 64; level++) {
        if (merge_tree->count >> level & 1) {
            merged = is_first ? merge_tree->held[level] : nl_merge(merge_tree->held[level], merged);
            is_first = false;
        }
    }
    *merge_tree = (nl_merge_tree){0};
    return merged;
}
