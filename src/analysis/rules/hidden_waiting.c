/* Waiting that the timeline samples do not show: ranks that poll, and threads. */

#include "analysis/rules/rules.h"
#include "profile/query.h"
#include "tables/rows.h"

#define UNEVEN 1.25 /* maximum over mean */

/* The one with most calls, or NL_NONE. */
static uint32_t busiest_poll(const nl_profile *profile)
{
    uint32_t poll = NL_NONE;
    nl_u128 most = 0;
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (node->over_ranks[NL_CALLS].sum > most && nl_is_poll(nl_node_meaning(profile, node).call)) {
            most = node->over_ranks[NL_CALLS].sum;
            poll = i;
        }
    }
    return poll;
}

static bool hardly_polls(const nl_profile *profile, const nl_node *poll, int32_t rank)
{
    nl_spread calls = nl_node_spread(profile, poll, NL_CALLS);
    double own = rank == calls.min_rank ? calls.min : calls.max;
    if (nl_ranks_has(nl_kept_ranks(profile), rank)) {
        nl_span rows = nl_rows_of_rank(profile, poll, rank);
        own = rows.count ? (double)profile->rows.items[rows.first].calls : 0;
    }
    return own < calls.mean / 2;
}

/* The time between two polls counts as work. But a rank that works longest in some path, and hardly polls, is the one
 * that the others poll for. */
void nl_find_polling(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    uint32_t poll = nl_stakes_of(context, NL_FOUND_LATE) > 0 ? NL_NONE : busiest_poll(profile);
    nl_finding best = nl_finding_of(NL_FOUND_POLLING, 0, 0);
    for (uint32_t i = 1; poll != NL_NONE && i < profile->nodes.count; i++) {
        nl_spread work = nl_node_work(profile, &profile->nodes.items[i]);
        bool is_uneven = work.max >= UNEVEN * work.mean && work.max - work.mean >= best.stake_ns;
        if (is_uneven && hardly_polls(profile, &profile->nodes.items[poll], work.max_rank)) {
            best.stake_ns = work.max - work.mean;
            best.node = i;
            best.rank = work.max_rank;
        }
    }
    best.others[0] = poll;
    if (best.stake_ns >= NL_COSTLY * context->run_ns)
        nl_tell(context, best);
}

void nl_find_uneven_threads(nl_rule_context *context)
{
    for (uint32_t i = 0; i < context->profile->nodes.count; i++) {
        nl_barrier_waits waits = nl_node_barrier_waits(context->profile, i);
        nl_finding finding = nl_finding_of(NL_FOUND_THREADS, waits.mean_ns, waits.place);
        finding.waits = waits;
        if (finding.stake_ns >= NL_HEAVY * context->run_ns)
            nl_tell(context, finding);
    }
}
