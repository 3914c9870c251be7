#include "transform/standouts.h"

#include <stdlib.h>
#include <string.h>

#include "tables/rows.h"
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

void nl_standouts_merge(nl_profile *merged, const nl_about *a, const nl_about *b)
{
    nl_standout all[2 * NL_STANDOUTS];
    uint32_t count = a->standout_count + b->standout_count, dropped[NL_STANDOUTS], dropped_count = 0;
    memcpy(all, a->standouts, a->standout_count * sizeof *all);
    memcpy(all + a->standout_count, b->standouts, b->standout_count * sizeof *all);
    nl_sort(all, count, sizeof *all, compare_work);
    merged->about.standout_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i < NL_MOST_WORK_KEPT || count - i <= NL_LEAST_WORK_KEPT)
            merged->about.standouts[merged->about.standout_count++] = all[i];
        else
            dropped[dropped_count++] = (uint32_t)all[i].rank;
    }
    if (!dropped_count)
        return;
    nl_sort(dropped, dropped_count, sizeof *dropped, nl_compare_indices);
    nl_ranges ranges = {0};
    nl_span set = {0};
    for (uint32_t i = 0; i < dropped_count; i++)
        nl_ranks_extend(&ranges, &set, (nl_range){.first = (int32_t)dropped[i], .count = 1, .stride = 1});
    nl_rows_drop(merged, nl_ranks_in(&ranges, set));
    merged->rows.failed |= ranges.failed;
    free(ranges.items);
}
