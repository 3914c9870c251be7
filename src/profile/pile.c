#include "profile/pile.h"

#include "profile/merge.h"

/* Takes both. */
static nl_profile *join(nl_profile *earlier, nl_profile *later)
{
    nl_profile *merged = earlier && later ? nl_merge(earlier, later) : NULL;
    nestlog_profile_free(earlier);
    nestlog_profile_free(later);
    return merged;
}

void nl_pile_add(nl_pile *pile, nl_profile *profile)
{
    int level = 0;
    for (; pile->count >> level & 1; level++)
        profile = join(pile->held[level], profile);
    pile->held[level] = profile;
    pile->count++;
}

nl_profile *nl_pile_finish(nl_pile *pile)
{
    nl_profile *merged = NULL;
    bool is_first = true;
    for (int level = 0; level < 64; level++) {
        if (pile->count >> level & 1) {
            merged = is_first ? pile->held[level] : join(pile->held[level], merged);
            is_first = false;
        }
    }
    *pile = (nl_pile){0};
    return merged;
}
