#include "viewers/options/brief.h"

#include "profile/query.h"
#include "transform/prune.h"
#include "viewers/options/chains.h"

nl_row_count nl_rows_above(const nl_profile *profile, double percent)
{
    double threshold_ns = nl_threshold_ns(profile, percent);
    nl_row_count count = {0};
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        if (i && !nl_is_above_threshold(profile, i, threshold_ns)) {
            i += profile->nodes.items[i].descendants;
            continue;
        }
        count.paths++;
        count.rows += !nl_is_passed_over(profile, i, threshold_ns) + nl_has_row_for_hidden(profile, i, threshold_ns);
    }
    return count;
}

double nl_threshold_for(const nl_profile *profile, uint32_t most_rows)
{
    static const double round_ones[] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 7, 10};
    double percent = profile->about.threshold, chosen = percent;
    nl_row_count rows = nl_rows_above(profile, percent);
    for (size_t i = 0; i < NL_COUNT(round_ones) && rows.rows > most_rows; i++) {
        if (round_ones[i] <= percent)
            continue;
        nl_row_count fewer = nl_rows_above(profile, round_ones[i]);
        if (fewer.paths < rows.paths)
            chosen = round_ones[i];
        rows = fewer;
    }
    return chosen;
}

/* The user has chosen each event, but no function. */
uint32_t nl_brief_rows(const nl_profile *profile)
{
    return nl_profile_has_functions(profile) ? 40 : 64;
}
