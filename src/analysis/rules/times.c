/* Where the time goes, when nobody is to blame for it. */
#include <math.h>
#include <stdlib.h>

#include "analysis/rules/rules.h"
#include "analysis/waiting.h"
#include "profile/query.h"

#define SHORT_CALL 10 /* times the cost of timing it */
#define MANY_CALLS 10000
#define MOST_OF_THE_RUN 0.5

typedef struct {
    nl_finding finding; /* whose node is the name's largest */
    double largest_ns;
} name_total;

static void add_to_name(name_total *total, const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    double ns = nl_node_mean(profile, node, NL_SELF);
    if (!total->finding.call.paths)
        total->finding = nl_finding_of(NL_FOUND_MPI_CALL, 0, index);
    if (ns > total->largest_ns) {
        total->largest_ns = ns;
        total->finding.node = index;
    }
    total->finding.call.total_ns += ns;
    total->finding.call.transfer_ns += nl_node_waiting(profile, node).transfer_ns / profile->about.rank_count;
    total->finding.call.calls += nl_node_mean(profile, node, NL_CALLS);
    total->finding.call.paths++;
}

/* What other findings explain is not told again. But where no one rank is to blame, the tree hides a call that is
 * spread over many paths, and its total is news. */
void nl_find_mpi_calls(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    if (!context->knows_mpi || nl_stakes_of(context, NL_FOUND_NO_CORE) > 0)
        return;
    name_total *totals = nl_zeroed(profile->names.count, sizeof *totals);
    context->found.list.failed |= !totals;
    if (!totals)
        return;
    for (uint32_t i = 1; i < profile->nodes.count; i++)
        if (nl_is_communication(nl_node_meaning(profile, &profile->nodes.items[i])))
            add_to_name(&totals[profile->nodes.items[i].name], profile, i);
    double blamed_ns = nl_stakes_of(context, NL_FOUND_LATE) + nl_stakes_of(context, NL_FOUND_IDLE) +
                       nl_stakes_of(context, NL_FOUND_UNEVEN) + nl_stakes_of(context, NL_FOUND_TURNS) +
                       nl_stakes_of(context, NL_FOUND_IMBALANCE);
    NL_EACH (const nl_finding, other, context->found.list.items, context->found.list.count)
        blamed_ns += other->kind == NL_FOUND_ONE_WRITER ? fmax(other->stake_ns, other->file.waiting_ns) : 0;
    double shared_ns = nl_stakes_of(context, NL_FOUND_ROTATION) + nl_stakes_of(context, NL_FOUND_WAITING);
    double in_messages_ns =
        nl_stakes_of(context, NL_FOUND_SMALL_MESSAGES) + nl_stakes_of(context, NL_FOUND_ACROSS_HOSTS);
    NL_EACH (name_total, total, totals, profile->names.count) {
        nl_finding *finding = &total->finding;
        bool is_spread = total->largest_ns < finding->call.total_ns / 2;
        finding->stake_ns =
            fmax(finding->call.total_ns - blamed_ns - (is_spread ? 0 : shared_ns), finding->call.transfer_ns);
        if (nl_is_point_to_point(nl_node_meaning(profile, &profile->nodes.items[finding->node]).call))
            finding->stake_ns -= in_messages_ns;
        if (finding->stake_ns >= NL_HEAVY * context->run_ns)
            nl_tell(context, *finding);
    }
    free(totals);
}

void nl_find_short_calls(nl_rule_context *context)
{
    double pair_ns = nl_profile_pair_ns(context->profile);
    for (uint32_t i = 1; i < context->profile->nodes.count; i++) {
        const nl_node *node = &context->profile->nodes.items[i];
        bool is_file_call = nl_node_meaning(context->profile, node).category == NL_OF_FILE_CALLS;
        if (node->unknown & NL_UNKNOWN_CALL_TIMES || !node->thread_count || is_file_call)
            continue;
        double calls = (double)node->over_ranks[NL_CALLS].sum, stake = pair_ns * calls / (double)node->thread_count;
        bool is_short = nl_node_call_spread(node).mean < SHORT_CALL * pair_ns;
        if (calls >= 1000 && is_short && stake >= NL_NOTABLE * context->run_ns)
            nl_tell(context, nl_finding_of(NL_FOUND_SHORT_CALLS, stake, i));
    }
}

/* Built-in metrics are read inside the calls that they measure, so their cost looks like the program's. This rule comes
 * last, and takes back whatever that cost may explain. */
void nl_find_own_cost(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    double pairs = 0, pair_ns = nl_profile_pair_ns(profile);
    NL_EACH (const nl_node, node, profile->nodes.items + 1, profile->nodes.count - 1)
        pairs += (double)node->over_ranks[NL_CALLS].sum / (double)NL_MAX(node->thread_count, profile->about.rank_count);
    nl_finding own = nl_finding_of(NL_FOUND_OWN_COST, fmin(pairs * pair_ns, context->run_ns), 0);
    if (pair_ns <= 2 * NL_TYPICAL_PAIR_NS || own.stake_ns < NL_NOTABLE * context->run_ns)
        return;
    NL_KEEP(nl_finding, other, &context->found.list,
            other->kind == NL_FOUND_NO_CORE ||
                (other->kind != NL_FOUND_OWN_COST && other->stake_ns > 2 * own.stake_ns));
    nl_tell(context, own);
}

/* Under --stacks our own cost is sampled. It is that of the commonest call, which one rank may make alone. */
void nl_find_sampled_cost(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    nl_finding finding = nl_finding_of(NL_FOUND_OWN_COST, 0, 0);
    double beyond_mean_ns = 0, most_calls = 0;
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (nl_node_meaning(profile, node).category == NL_OF_NESTLOG) {
            nl_spread time = nl_node_spread(profile, node, NL_TIME);
            finding.stake_ns += time.mean;
            beyond_mean_ns = fmax(beyond_mean_ns, time.max - time.mean);
        } else if (nl_node_mean(profile, node, NL_CALLS) > most_calls) {
            most_calls = nl_node_mean(profile, node, NL_CALLS);
            finding.others[0] = i;
        }
    }
    finding.stake_ns += beyond_mean_ns;
    if (finding.stake_ns >= NL_HEAVY * context->run_ns && most_calls >= MANY_CALLS)
        nl_tell(context, finding);
}

/* Another tool's file knows no threads, and cannot be made again with our options. */
void nl_find_unmarked(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    const nl_node *root = profile->nodes.items;
    double outside_ns = nl_node_mean(profile, root, NL_SELF);
    bool is_our_run = nl_profile_is_whole_run(profile) && !(root->unknown & NL_UNKNOWN_THREADS);
    bool is_told = nl_stakes_of(context, NL_FOUND_BLOCKED) > outside_ns / 2;
    if (is_our_run && !is_told && outside_ns > MOST_OF_THE_RUN * context->run_ns &&
        !nl_profile_has_functions(profile) && !nl_profile_has_threads(profile))
        nl_tell(context, nl_finding_of(NL_FOUND_UNMARKED, outside_ns, 0));
}
