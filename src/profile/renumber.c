#include "profile/renumber.h"

#include <stdlib.h>

typedef struct {
    nl_ranges old_ranges, *new_ranges;
    nl_ranks covered;
    int32_t first;
} numbering;

/* A rank that is not covered has no place, and gets that of the next one that is. */
static void move_rank(const numbering *plan, int32_t *rank)
{
    int32_t below = 0;
    NL_EACH (const nl_range, range, plan->covered.ranges, plan->covered.range_count) {
        if (*rank <= range->first)
            break;
        below += NL_MIN(range->count, (*rank - range->first - 1) / range->stride + 1);
    }
    *rank = plan->first + below;
}

static void move_set(const numbering *plan, nl_span *set)
{
    nl_ranks ranks = nl_ranks_in(&plan->old_ranges, *set);
    *set = (nl_span){0};
    if (nl_ranks_equal(ranks, plan->covered)) {
        nl_ranks_extend(plan->new_ranges, set, (nl_range){plan->first, (int32_t)nl_ranks_count(ranks), 1});
        return;
    }
    NL_EACH (const nl_range, range, ranks.ranges, ranks.range_count) {
        for (int32_t i = 0; i < range->count; i++) {
            int32_t rank = range->first + i * range->stride;
            if (!nl_ranks_has(plan->covered, rank))
                continue;
            move_rank(plan, &rank);
            nl_ranks_extend(plan->new_ranges, set, (nl_range){rank, 1, 1});
        }
    }
}

#define MOVE_EXTREMES(plan, stat) (move_rank(plan, &(stat).min_rank), move_rank(plan, &(stat).max_rank))

bool nl_renumber(nl_profile *profile, int32_t first)
{
    numbering plan = {profile->ranges, &profile->ranges, nl_ranks_of(profile, profile->about.ranks), first};
    profile->ranges = (nl_ranges){0};
    profile->about.ranks_unknown = false;
    move_set(&plan, &profile->about.ranks);
    move_set(&plan, &profile->about.detail_ranks);
    profile->about.missing_ranks = (nl_span){0}; /* they get no numbers */
    NL_EACH (nl_fact, fact, profile->facts.items, profile->facts.count)
        move_set(&plan, &fact->ranks);
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        move_set(&plan, &node->ranks);
        move_set(&plan, &node->open_ranks);
        move_set(&plan, &node->position.ranks);
        MOVE_EXTREMES(&plan, node->over_threads);
        for (int i = 0; i < NL_QUANTITIES; i++)
            MOVE_EXTREMES(&plan, node->over_ranks[i]);
    }
    NL_EACH (nl_amount, amount, profile->amounts.items, profile->amounts.count)
        MOVE_EXTREMES(&plan, amount->over_ranks);
    NL_EACH (nl_row, row, profile->rows.items, profile->rows.count)
        move_rank(&plan, &row->rank);
    free(plan.old_ranges.items);
    return !profile->ranges.failed;
}

void nl_drop_rows(nl_profile *profile)
{
    profile->about.detail_ranks = (nl_span){0};
    profile->rows.count = profile->values.count = 0;
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count)
        node->rows = (nl_span){0};
}
