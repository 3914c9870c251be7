#include "tables/numbering.h"

void nl_move_rank(const nl_numbering *plan, int32_t *rank)
{
    int32_t below = 0;
    NL_EACH (const nl_range, range, plan->covered.ranges, plan->covered.range_count) {
        if (*rank <= range->first)
            break;
        below += NL_MIN(range->count, (*rank - range->first - 1) / range->stride + 1);
    }
    *rank = plan->first + below;
}

void nl_move_set(const nl_numbering *plan, nl_span *set)
{
    nl_ranks ranks = nl_ranks_in(&plan->old_ranges, *set);
    *set = (nl_span){0};
    if (nl_ranks_equal(ranks, plan->covered)) {
        nl_ranks_extend(plan->new_ranges, set,
                        (nl_range){.first = plan->first, .count = (int32_t)nl_ranks_count(ranks), .stride = 1});
        return;
    }
    NL_EACH (const nl_range, range, ranks.ranges, ranks.range_count) {
        for (int32_t i = 0; i < range->count; i++) {
            int32_t rank = range->first + i * range->stride;
            if (!nl_ranks_has(plan->covered, rank))
                continue;
            nl_move_rank(plan, &rank);
            nl_ranks_extend(plan->new_ranges, set, (nl_range){.first = rank, .count = 1, .stride = 1});
        }
    }
}
