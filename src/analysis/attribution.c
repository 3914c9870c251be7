#include "analysis/attribution.h"

#include <math.h>

#include "analysis/waiting.h"
#include "profile/query.h"

bool nl_can_attribute_time(const nl_profile *profile)
{
    return profile->about.rank_count == 1 || nl_timeline_is_long_enough(profile);
}

static double in_mpi_ns(const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    return fmax(nl_node_mean(profile, node, NL_TIME) - nl_node_mean(profile, node, NL_OUTSIDE_MPI), 0);
}

/* An `other` may hold both work and waiting. */
static double own_waiting_ns(const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    if (nl_node_kind(profile, node) == NL_OTHER)
        return in_mpi_ns(profile, index);
    return nl_node_is_waiting(profile, index) ? nl_node_mean(profile, node, NL_SELF) : 0;
}

static double transfer_share(nl_waiting waiting, double otherwise)
{
    return waiting.waiting_ns > 0 ? waiting.transfer_ns / waiting.waiting_ns : otherwise;
}

nl_attribution *nl_attribute_time(const nl_profile *profile)
{
    nl_attribution *attributions = nl_zeroed(profile->nodes.count, sizeof *attributions);
    if (!attributions)
        return NULL;
    bool is_alone = profile->about.rank_count == 1;
    nl_waiting run = is_alone ? (nl_waiting){0} : nl_run_waiting(profile);
    /* A rank that has ended waits for the others too. */
    double for_others_ns = nl_profile_run_ns(profile) - nl_node_mean(profile, profile->nodes.items, NL_TIME);
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        double waiting_ns = own_waiting_ns(profile, i);
        double share = is_alone ? 1 : transfer_share(nl_node_waiting(profile, node), transfer_share(run, 1));
        bool moves_no_data = nl_node_meaning(profile, node).category == NL_OF_WAITS;
        attributions[i].ns[NL_FOR_WORK] = nl_node_mean(profile, node, NL_SELF) - waiting_ns;
        attributions[i].ns[moves_no_data ? NL_FOR_WAITING : NL_FOR_TRANSFER] = share * waiting_ns;
        for_others_ns += (1 - share) * waiting_ns;
    }
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        double share =
            run.caused_ns > 0 ? nl_node_waiting(profile, &profile->nodes.items[i]).caused_ns / run.caused_ns : i == 0;
        attributions[i].ns[NL_FOR_WAITING] += share * for_others_ns;
    }
    return attributions;
}
