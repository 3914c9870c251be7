#include "analysis/threads.h"

#include <math.h>

#include "tables/teams.h"

static bool is_barrier(const nl_profile *profile, const nl_node *node)
{
    return nl_node_meaning(profile, node).activity == NL_THREAD_WAIT;
}

nl_barrier_waits nl_node_barrier_waits(const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    if (index && node->most_threads > 1 && node->thread_count && is_barrier(profile, node))
        return (nl_barrier_waits){.place = node->parent,
                                  .mean_ns = (double)node->over_threads.sum / (double)node->thread_count,
                                  .least_ns = (double)node->over_threads.min,
                                  .most_ns = (double)node->over_threads.max};
    const nl_team *team = node->teams.count ? &profile->teams.items[node->teams.first] : NULL;
    if (!team || !team->ns[NL_TEAM_TIME])
        return (nl_barrier_waits){0};
    double ranks = profile->about.rank_count;
    double share = (double)team->ns[NL_TEAM_WAIT] / (double)team->ns[NL_TEAM_TIME];
    return (nl_barrier_waits){.place = index,
                              .mean_ns = share * (double)team->ns[NL_TEAM_ELAPSED] / ranks,
                              .least_ns = (double)team->ns[NL_TEAM_LEAST_WAIT] / ranks,
                              .most_ns = (double)team->ns[NL_TEAM_MOST_WAIT] / ranks};
}

uint32_t nl_most_threads(const nl_profile *profile)
{
    uint32_t most = 1;
    NL_EACH (const nl_node, node, profile->nodes.items + 1, profile->nodes.count - 1)
        most = NL_MAX(most, node->most_threads);
    NL_EACH (const nl_team, team, profile->teams.items, profile->teams.count)
        most = NL_MAX(most, team->most_threads);
    return most;
}

/* A region that is an event, with those inside it. */
static nl_team team_of_region(const nl_profile *profile, const nl_node *region)
{
    nl_team team = {.most_threads = region->most_threads,
                    .ns = {[NL_TEAM_ELAPSED] = region->over_ranks[NL_TIME].sum,
                           [NL_TEAM_TIME] = region->over_ranks[NL_THREAD_TIME].sum}};
    NL_EACH (const nl_node, node, region + 1, region->descendants)
        team.ns[NL_TEAM_WAIT] += is_barrier(profile, node) ? node->over_ranks[NL_THREAD_TIME].sum : 0;
    return team;
}

double nl_thread_efficiency(const nl_profile *profile)
{
    nl_team all = {0};
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        NL_EACH_IN (nl_team, team, profile->teams, node->teams)
            nl_team_add(&all, team);
        if (nl_node_meaning(profile, node).category == NL_OF_REGIONS) {
            nl_team team = team_of_region(profile, node);
            nl_team_add(&all, &team);
            i += node->descendants;
        }
    }
    double work_ns = (double)profile->nodes.items->over_ranks[NL_OUTSIDE_MPI].sum;
    double serial_ns = fmax(work_ns - (double)all.ns[NL_TEAM_ELAPSED], 0);
    double useful_ns = serial_ns + (double)all.ns[NL_TEAM_TIME] - (double)all.ns[NL_TEAM_WAIT];
    const double most_untimed = 0.02;
    bool is_known = all.most_threads > 1 && (double)all.ns[NL_TEAM_UNTIMED] < most_untimed * work_ns;
    return is_known ? fmin(useful_ns / (all.most_threads * work_ns), 1) : NAN;
}
