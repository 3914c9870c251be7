#include "transform/standouts.h"

#include <stdlib.h>
#include <string.h>

#include "tables/all.h"
#include "transform/schedule.h"

nl_row_fate nl_default_row_fate(int64_t position, int64_t count)
{
    return nl_schedule_keeps_detail(position, count) ? NL_KEEPS_ROWS : NL_OFFERS_ROWS;
}

void nl_standouts_offer(nl_profile *profile)
{
    if (!profile || !profile->about.detail_ranks.count)
        return;
    nl_standout *own = profile->about.standouts;
    own->work_ns = profile->nodes.items->over_ranks[NL_OUTSIDE_MPI].max;
    own->rank = nl_ranks_at(nl_ranks_of(profile, profile->about.ranks), 0);
    profile->about.standout_count = 1;
}

static int compare_work(const void *left, const void *right)
{
    const nl_standout *a = left, *b = right;
    return a->work_ns != b->work_ns ? NL_COMPARE(b->work_ns, a->work_ns) : NL_COMPARE(a->rank, b->rank);
}

static void drop_detail(nl_profile *profile, nl_ranks dropped)
{
    if (nl_ranks_first_shared(nl_ranks_of(profile, profile->about.detail_ranks), dropped) < 0)
        return;
    nl_ranges left = {0};
    nl_span set = nl_ranks_without(&left, nl_ranks_of(profile, profile->about.detail_ranks), dropped);
    profile->about.detail_ranks = nl_ranks_copy(&profile->ranges, nl_ranks_in(&left, set));
    profile->ranges.failed |= left.failed;
    free(left.items);
    NL_EACH_NODE_TABLE (table)
        (*table)->drop(profile, dropped);
    NL_EACH_RUN_TABLE (table)
        (*table)->drop(profile, dropped);
}

void nl_standouts_settle(nl_profile *a, nl_profile *b)
{
    nl_standout all[2 * NL_STANDOUTS];
    uint32_t count = a->about.standout_count + b->about.standout_count, kept = 0;
    memcpy(all, a->about.standouts, a->about.standout_count * sizeof *all);
    memcpy(all + a->about.standout_count, b->about.standouts, b->about.standout_count * sizeof *all);
    nl_sort(all, count, sizeof *all, compare_work);
    nl_indices dropped = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i < NL_MOST_WORK_KEPT || count - i <= NL_LEAST_WORK_KEPT) {
            a->about.standouts[kept] = b->about.standouts[kept] = all[i];
            kept++;
        } else {
            NL_APPEND(&dropped, (uint32_t)all[i].rank);
        }
    }
    a->about.standout_count = b->about.standout_count = kept;
    nl_ranges ranges = {0};
    nl_span set = nl_ranks_from_list(&ranges, &dropped);
    drop_detail(a, nl_ranks_in(&ranges, set));
    drop_detail(b, nl_ranks_in(&ranges, set));
    a->ranges.failed |= ranges.failed;
    free(ranges.items);
    free(dropped.items);
}
