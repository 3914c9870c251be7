#include "transform/renumber.h"

#include <stdlib.h>

#include "tables/all.h"

bool nl_renumber(nl_profile *profile, int32_t first)
{
    nl_numbering plan = {.old_ranges = profile->ranges,
                         .new_ranges = &profile->ranges,
                         .covered = nl_ranks_of(profile, profile->about.ranks),
                         .first = first};
    profile->ranges = (nl_ranges){0};
    profile->about.ranks_unknown = false;
    nl_move_set(&plan, &profile->about.ranks);
    nl_move_set(&plan, &profile->about.detail_ranks);
    profile->about.missing_ranks = (nl_span){0}; /* they get no numbers */
    NL_EACH_RUN_TABLE (table)
        if ((*table)->renumber)
            (*table)->renumber(profile, &plan);
    NL_EACH_NODE_TABLE (table)
        if ((*table)->renumber)
            (*table)->renumber(profile, &plan);
    free(plan.old_ranges.items);
    return !profile->ranges.failed;
}
