/* Too few cores, and time spent blocked. */
#include <math.h>

#include "analysis/rules/rules.h"
#include "profile/query.h"
#include "tables/cores.h"

#define LONG_BLOCKED 0.2 /* of the run */

/* A rank that spins in MPI queues for a core too, and loses nothing by it. So the queue counts only as far as the work
 * needs a core, which it does not while it sleeps. */
void nl_find_no_core(nl_rule_context *context)
{
    const nl_profile *profile = context->profile;
    if (!profile->cores.count || !nl_profile_is_whole_run(profile))
        return;
    const nl_cores *cores = profile->cores.items;
    double awake_ns = (double)(cores->cpu.sum + cores->queue.sum) / cores->rank_count;
    double asleep_ns = fmax(nl_node_mean(profile, profile->nodes.items, NL_TIME) - awake_ns, 0);
    double need = 1 - asleep_ns / nl_node_work(profile, profile->nodes.items).mean;
    nl_finding finding = nl_finding_of(NL_FOUND_NO_CORE, need * (double)cores->queue.max, 0);
    finding.rank = cores->queue.max_rank;
    if (finding.stake_ns >= NL_HEAVY * context->run_ns)
        nl_tell(context, finding);
}

/* What a late rank is blocked for has been told. */
void nl_find_blocked(nl_rule_context *context)
{
    nl_finding finding = nl_finding_of(NL_FOUND_BLOCKED, context->split.ns[NL_BLOCKED], 0);
    double untold_ns = finding.stake_ns;
    NL_EACH (const nl_finding, other, context->found.list.items, context->found.list.count)
        untold_ns -= other->kind == NL_FOUND_LATE && other->delay.activity == NL_BLOCKED ? other->stake_ns : 0;
    if (!(untold_ns >= LONG_BLOCKED * context->run_ns))
        return;
    finding.node = nl_place_of_activity(context, NL_BLOCKED, &finding.node_ns);
    nl_tell(context, finding);
}
