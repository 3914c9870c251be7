#include "analysis/efficiency.h"

#include <math.h>

#include "analysis/waiting.h"
#include "profile/query.h"
#include "tables/cores.h"
#include "tables/metadata.h"

#define MUCH 0.2

double nl_profile_mpi_share(const nl_profile *profile)
{
    const nl_node *root = profile->nodes.items;
    double in_mpi_ns = nl_node_mean(profile, root, NL_TIME) - nl_node_mean(profile, root, NL_OUTSIDE_MPI);
    return nl_profile_knows_mpi(profile) ? nl_profile_share(profile, in_mpi_ns) : NAN;
}

nl_spread nl_node_work(const nl_profile *profile, const nl_node *node)
{
    return nl_node_spread(profile, node, node->unknown & NL_UNKNOWN_MPI ? NL_TIME : NL_OUTSIDE_MPI);
}

static double mean_transfer_ns(const nl_profile *profile, const nl_node *top)
{
    double sum = 0;
    NL_EACH (const nl_node, node, top, top->descendants + 1)
        sum += nl_node_waiting(profile, node).transfer_ns;
    return sum / profile->about.rank_count;
}

bool nl_node_efficiency(const nl_profile *profile, const nl_node *node, nl_efficiency *efficiency)
{
    if (profile->about.rank_count < 2 || (node->depth && nl_node_kind(profile, node) != NL_STAGE))
        return false;
    nl_spread work = nl_node_spread(profile, node, NL_OUTSIDE_MPI);
    double elapsed = nl_node_spread(profile, node, NL_TIME).max, communication = work.max / elapsed, transfer = NAN;
    if (nl_timeline_is_long_enough(profile)) /* an estimate, which may pass the exact figure that bounds it */
        transfer = fmax(1 - mean_transfer_ns(profile, node) / elapsed, communication);
    *efficiency = (nl_efficiency){.load_balance = work.mean / work.max,
                                  .communication = communication,
                                  .parallel = work.mean / elapsed,
                                  .serialisation = communication / transfer,
                                  .transfer = transfer};
    return work.max > 0 && elapsed > 0;
}

bool nl_profile_is_crowded(const nl_profile *profile)
{
    const nl_cores *cores = profile->cores.items;
    return profile->cores.count && (double)cores->queue.sum > MUCH * (double)(cores->queue.sum + cores->cpu.sum);
}

bool nl_efficiencies_mislead(const nl_profile *profile)
{
    nl_split split = nl_run_split(profile);
    return nl_profile_is_crowded(profile) ||
           nl_profile_share(profile, split.ns[NL_BLOCKED] + split.ns[NL_NO_CORE]) > MUCH;
}

double nl_profile_pair_ns(const nl_profile *profile)
{
    const nl_metadata *entry = nl_metadata_find(profile, NL_META_PAIR_COST, -1);
    double measured = entry ? nl_metadata_number(profile, entry->subject) : 0;
    return measured > 0 ? measured : NL_TYPICAL_PAIR_NS;
}
