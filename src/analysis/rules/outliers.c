#include "analysis/rules/outliers.h"

#include <math.h>
#include <stdlib.h>

#include "tables/rows.h"

#define BEYOND_NOISE 5 /* times the median distance from the median */
#define UNEVEN 0.05    /* of the median */

typedef struct {
    double ns;
    int32_t rank;
} effort;

static int compare_efforts(const void *a, const void *b)
{
    return NL_COMPARE(((const effort *)a)->ns, ((const effort *)b)->ns);
}

/* From the least. */
static void add_up(effort *efforts, const nl_profile *profile, const bool *counts)
{
    nl_ranks kept = nl_kept_ranks(profile);
    uint32_t count = 0;
    NL_EACH (const nl_range, range, kept.ranges, kept.range_count)
        for (int32_t i = 0; i < range->count; i++)
            efforts[count++].rank = range->first + i * range->stride;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_span rows = counts[i] ? profile->nodes.items[i].rows : (nl_span){0};
        NL_EACH_IN (nl_row, row, profile->rows, rows) {
            uint32_t position = row->thread ? NL_NONE : nl_ranks_position(kept, row->rank);
            if (position != NL_NONE)
                efforts[position].ns += (double)row->self_ns;
        }
    }
    nl_sort(efforts, count, sizeof *efforts, compare_efforts);
}

/* The distance from the median within which half of the ranks lie. */
static double noise_ns(const effort *efforts, uint32_t count, uint32_t middle)
{
    uint32_t low = middle, high = middle;
    while (2 * (high - low + 1) < count) {
        bool goes_down = low && (high + 1 == count ||
                                 efforts[middle].ns - efforts[low - 1].ns <= efforts[high + 1].ns - efforts[middle].ns);
        low -= goes_down;
        high += !goes_down;
    }
    return fmax(efforts[middle].ns - efforts[low].ns, efforts[high].ns - efforts[middle].ns);
}

/* Those that are more than half way from the median to `extreme_ns`, and beyond `least_ns` from it. A late rank costs
 * all the others its distance, and an idle one only itself. */
static nl_outliers towards(nl_rule_context *context, const effort *efforts, uint32_t count, double extreme_ns,
                           double least_ns)
{
    double median_ns = efforts[(count - 1) / 2].ns, sum_ns = 0;
    nl_indices list = {0};
    NL_EACH (const effort, each, efforts, count) {
        double distance_ns = extreme_ns > median_ns ? each->ns - median_ns : median_ns - each->ns;
        if (distance_ns > fmax(fabs(extreme_ns - median_ns) / 2, least_ns)) {
            NL_APPEND(&list, (uint32_t)each->rank);
            sum_ns += distance_ns;
        }
    }
    double share = (double)list.count / count;
    nl_outliers found = {.ranks = nl_ranks_from_list(&context->found.ranges, &list),
                         .cost_ns = sum_ns / NL_MAX(list.count, 1) * (extreme_ns > median_ns ? 1 - share : share)};
    free(list.items);
    return found;
}

nl_work_spread nl_spread_of_work(nl_rule_context *context, const bool *counts)
{
    const nl_profile *profile = context->profile;
    uint32_t count = nl_ranks_count(nl_kept_ranks(profile));
    effort *efforts = count > 1 ? calloc(count, sizeof *efforts) : NULL;
    context->found.list.failed |= count > 1 && !efforts;
    if (!efforts)
        return (nl_work_spread){0};
    add_up(efforts, profile, counts);
    uint32_t middle = (count - 1) / 2;
    double least_ns = fmax(BEYOND_NOISE * noise_ns(efforts, count, middle), UNEVEN * efforts[middle].ns);
    nl_work_spread spread = {.least_ns = efforts[0].ns, .most_ns = efforts[count - 1].ns};
    if (spread.most_ns > efforts[middle].ns)
        spread.late = towards(context, efforts, count, spread.most_ns, least_ns);
    spread.idle = towards(context, efforts, count, spread.least_ns, least_ns);
    NL_EACH (const effort, each, efforts, count)
        spread.loss_ns += (spread.most_ns - each->ns) / count;
    free(efforts);
    return spread;
}
