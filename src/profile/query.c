#include "profile/query.h"

#include <math.h>
#include <string.h>

int32_t nl_first_absent_rank(const nl_profile *profile, const nl_node *node)
{
    return nl_ranks_first_missing(nl_ranks_of(profile, profile->about.ranks), nl_ranks_of(profile, node->ranks));
}

nl_stat nl_node_stat(const nl_profile *profile, const nl_node *node, nl_quantity quantity)
{
    uint32_t absent = profile->about.rank_count - node->rank_count;
    if (!absent)
        return node->over_ranks[quantity];
    nl_stat zeros = nl_stat_of(0, nl_first_absent_rank(profile, node));
    return nl_stat_merge(&node->over_ranks[quantity], node->rank_count, &zeros, absent);
}

nl_spread nl_spread_of(nl_real_stat stat, double count, bool has_extremes, bool has_deviation)
{
    return (nl_spread){.sum = stat.sum,
                       .mean = stat.sum / count,
                       .stddev = has_deviation ? sqrt(stat.scatter) / count : NAN,
                       .min = has_extremes ? stat.min : NAN,
                       .max = has_extremes ? stat.max : NAN,
                       .min_rank = has_extremes ? stat.min_rank : -1,
                       .max_rank = has_extremes ? stat.max_rank : -1};
}

nl_spread nl_unknown_spread(void)
{
    return nl_spread_of((nl_real_stat){.sum = NAN}, 1, false, false);
}

static bool is_unknown(const nl_node *node, nl_quantity quantity)
{
    return node->unknown & (quantity == NL_CALLS ? NL_UNKNOWN_CALLS : quantity == NL_OUTSIDE_MPI ? NL_UNKNOWN_MPI : 0);
}

nl_spread nl_node_spread(const nl_profile *profile, const nl_node *node, nl_quantity quantity)
{
    if (is_unknown(node, quantity))
        return nl_unknown_spread();
    nl_stat stat = nl_node_stat(profile, node, quantity);
    nl_real_stat real = {.sum = (double)stat.sum,
                         .scatter = stat.scatter,
                         .min = (double)stat.min,
                         .max = (double)stat.max,
                         .min_rank = node->unknown & NL_UNKNOWN_MIN_RANK ? -1 : stat.min_rank,
                         .max_rank = stat.max_rank};
    bool inclusive = quantity == NL_TIME || quantity == NL_THREAD_TIME;
    return nl_spread_of(real, profile->about.rank_count,
                        !(node->unknown & (inclusive ? NL_UNKNOWN_EXTREMES : NL_UNKNOWN_SPREAD)),
                        !(node->unknown & NL_UNKNOWN_SPREAD));
}

double nl_node_mean(const nl_profile *profile, const nl_node *node, nl_quantity quantity)
{
    return is_unknown(node, quantity) ? NAN : (double)node->over_ranks[quantity].sum / profile->about.rank_count;
}

nl_spread nl_node_call_spread(const nl_node *node)
{
    if (node->unknown & NL_UNKNOWN_CALLS || !node->over_ranks[NL_CALLS].sum)
        return nl_unknown_spread();
    nl_real_stat stat = {.sum = (double)node->over_threads.sum,
                         .scatter = node->call_scatter,
                         .min = (double)node->call_min_ns,
                         .max = (double)node->call_max_ns,
                         .min_rank = -1,
                         .max_rank = -1};
    bool known = !(node->unknown & NL_UNKNOWN_CALL_TIMES);
    return nl_spread_of(stat, (double)node->over_ranks[NL_CALLS].sum, known, known);
}

double nl_node_elapsed_ns(const nl_profile *profile, const nl_node *node)
{
    if (node->unknown & NL_UNKNOWN_EXTREMES)
        return nl_node_mean(profile, node, NL_TIME);
    return (double)NL_MAX(node->over_ranks[NL_TIME].max, node->over_threads.max);
}

nl_u128 nl_node_thread_self(const nl_profile *profile, uint32_t index)
{
    nl_u128 self = profile->nodes.items[index].over_ranks[NL_THREAD_TIME].sum;
    NL_EACH_CHILD (child, profile, index)
        self -= NL_MIN(self, profile->nodes.items[child].over_ranks[NL_THREAD_TIME].sum);
    return self;
}

double nl_node_slowest_ns(const nl_profile *profile, const nl_node *node)
{
    if (node->unknown & NL_UNKNOWN_EXTREMES)
        return nl_node_mean(profile, node, NL_THREAD_TIME);
    return (double)node->over_ranks[NL_THREAD_TIME].max;
}

bool nl_profile_is_whole_run(const nl_profile *profile)
{
    return strcmp(nl_node_name(profile, profile->nodes.items), NL_ROOT_NAME) == 0;
}

double nl_profile_run_ns(const nl_profile *profile)
{
    return fmax((double)profile->about.elapsed_ns, nl_node_elapsed_ns(profile, profile->nodes.items));
}

double nl_profile_share(const nl_profile *profile, double ns)
{
    return ns / nl_profile_run_ns(profile);
}

uint32_t nl_profile_find_metric(const nl_profile *profile, const char *path)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (strcmp(nl_text_of(profile, profile->metrics.items[i].path), path) == 0)
            return i;
    return NL_NONE;
}

bool nl_profile_has_threads(const nl_profile *profile)
{
    const nl_node *root = profile->nodes.items;
    return root->over_ranks[NL_THREAD_TIME].sum != root->over_ranks[NL_TIME].sum;
}

bool nl_profile_has_functions(const nl_profile *profile)
{
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        if (nl_is_function(profile, node))
            return true;
    return false;
}

bool nl_profile_knows_mpi(const nl_profile *profile)
{
    NL_EACH (const nl_name, name, profile->names.items, profile->names.count)
        if (name->meaning.activity == NL_IN_MPI || name->meaning.category == NL_OF_MPI)
            return true;
    return false;
}
