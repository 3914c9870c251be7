#include "transform/detail_policy.h"

#include <stdlib.h>
#include <string.h>

#include "tables/all.h"
#include "tables/memory.h"
#include "transform/schedule.h"

nl_detail_policy nl_default_detail_policy(int64_t position, int64_t count)
{
    return nl_schedule_keeps_detail(position, count) ? NL_ALWAYS_DETAILED : NL_DETAILED_IF_OUTLIER;
}

void nl_outlier_ranks_offer(nl_profile *profile)
{
    if (!profile || !profile->about.detail_ranks.count)
        return;
    nl_outlier_rank *own = profile->about.outlier_ranks;
    own->work_ns = profile->nodes.items->over_ranks[NL_OUTSIDE_MPI].max;
    own->rank = nl_ranks_at(nl_ranks_of(profile, profile->about.ranks), 0);
    const nl_host_memory *host = nl_host_of_largest_rank(profile);
    own->peak_bytes = host && host->largest.exact_from_bytes ? host->largest.peak_bytes : 0;
    profile->about.outlier_count = 1;
}

static int compare_work(const void *left, const void *right)
{
    const nl_outlier_rank *a = left, *b = right;
    return a->work_ns != b->work_ns ? NL_COMPARE(b->work_ns, a->work_ns) : NL_COMPARE(a->rank, b->rank);
}

static bool has_most_memory(const nl_outlier_rank *own, const nl_outlier_rank *all, uint32_t count)
{
    NL_EACH (const nl_outlier_rank, other, all, count)
        if (other->peak_bytes > own->peak_bytes || (other->peak_bytes == own->peak_bytes && other->rank < own->rank))
            return false;
    return own->peak_bytes;
}

static void drop_detail(nl_profile *profile, nl_ranks dropped)
{
    if (nl_ranks_first_shared(nl_kept_ranks(profile), dropped) < 0)
        return;
    nl_ranges left = {0};
    nl_span set = nl_ranks_without(&left, nl_kept_ranks(profile), dropped);
    profile->about.detail_ranks = nl_ranks_copy(&profile->ranges, nl_ranks_in(&left, set));
    profile->ranges.failed |= left.failed;
    free(left.items);
    NL_EACH_NODE_TABLE (table)
        if ((*table)->drop)
            (*table)->drop(profile, dropped);
    NL_EACH_RUN_TABLE (table)
        if ((*table)->drop)
            (*table)->drop(profile, dropped);
}

void nl_outlier_ranks_select(nl_profile *a, nl_profile *b)
{
    nl_outlier_rank all[2 * NL_OUTLIER_RANKS];
    uint32_t count = a->about.outlier_count + b->about.outlier_count, kept = 0;
    memcpy(all, a->about.outlier_ranks, a->about.outlier_count * sizeof *all);
    memcpy(all + a->about.outlier_count, b->about.outlier_ranks, b->about.outlier_count * sizeof *all);
    nl_sort(all, count, sizeof *all, compare_work);
    nl_indices dropped = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i < NL_MOST_WORK_KEPT || count - i <= NL_LEAST_WORK_KEPT || has_most_memory(&all[i], all, count)) {
            a->about.outlier_ranks[kept] = b->about.outlier_ranks[kept] = all[i];
            kept++;
        } else {
            NL_APPEND(&dropped, (uint32_t)all[i].rank);
        }
    }
    a->about.outlier_count = b->about.outlier_count = kept;
    nl_ranges ranges = {0};
    nl_span set = nl_ranks_from_list(&ranges, &dropped);
    drop_detail(a, nl_ranks_in(&ranges, set));
    drop_detail(b, nl_ranks_in(&ranges, set));
    a->ranges.failed |= ranges.failed;
    free(ranges.items);
    free(dropped.items);
}
