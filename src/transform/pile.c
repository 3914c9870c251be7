#include "transform/pile.h"

#include "transform/merge.h"

void nl_pile_add(nl_pile *pile, nl_profile *profile)
{
    int level = 0;
    for (; pile->count >> level & 1; level++)
        profile = nl_merge(pile->held[level], profile);
    pile->held[level] = profile;
    pile->count++;
}

nl_profile *nl_pile_finish(nl_pile *pile)
{
    nl_profile *merged = NULL;
    bool is_first = true;
    for (int level = 0; level < 64; level++) {
        if (pile->count >> level & 1) {
            merged = is_first ? pile->held[level] : nl_merge(pile->held[level], merged);
            is_first = false;
        }
    }
    *pile = (nl_pile){0};
    return merged;
}
