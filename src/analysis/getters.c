/* The public view of a profile. */
#include <math.h>

#include "profile/path.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "tables/rows.h"

static const nl_node *node_at(const nl_profile *profile, int64_t index)
{
    return index >= 0 && index < nestlog_profile_nodes(profile) ? &profile->nodes.items[index] : NULL;
}

int64_t nestlog_profile_nodes(const nl_profile *profile)
{
    return profile ? profile->nodes.count : 0;
}

int64_t nestlog_profile_find(const nl_profile *profile, const char *path)
{
    uint32_t index = profile && path ? nl_path_find(profile, path, NL_AS_IN_CSV) : NL_NONE;
    return index == NL_NONE ? -1 : (int64_t)index;
}

const char *nestlog_node_name(const nl_profile *profile, int64_t node)
{
    const nl_node *found = node_at(profile, node);
    return found ? nl_node_name(profile, found) : NULL;
}

const char *nestlog_node_category(const nl_profile *profile, int64_t node)
{
    const nl_node *found = node_at(profile, node);
    return found ? nl_node_category(profile, found) : NULL;
}

uint64_t nestlog_node_hash(const nl_profile *profile, int64_t node)
{
    const nl_node *found = node_at(profile, node);
    return found ? found->hash : 0;
}

int64_t nestlog_node_property(const nl_profile *profile, int64_t node, nestlog_property property)
{
    const nl_node *found = node_at(profile, node);
    if (!found)
        return -1;
    switch (property) {
    case NESTLOG_PARENT:
        return node ? (int64_t)found->parent : -1;
    case NESTLOG_DESCENDANTS:
        return found->descendants;
    case NESTLOG_DEPTH:
        return found->depth;
    case NESTLOG_KIND:
        return nl_node_kind(profile, found);
    case NESTLOG_RANKS:
        return found->rank_count;
    case NESTLOG_OPEN_RANKS:
        return nl_ranks_count(nl_ranks_of(profile, found->open_ranks));
    case NESTLOG_THREADS:
        return found->most_threads;
    }
    return -1;
}

static double pick(nl_spread spread, nestlog_statistic statistic)
{
    const double figures[] = {
        [NESTLOG_MEAN] = spread.mean,
        [NESTLOG_SUM] = spread.sum,
        [NESTLOG_STDDEV] = spread.stddev,
        [NESTLOG_MIN] = spread.min,
        [NESTLOG_MAX] = spread.max,
        [NESTLOG_MIN_RANK] = spread.min_rank < 0 ? NAN : (double)spread.min_rank,
        [NESTLOG_MAX_RANK] = spread.max_rank < 0 ? NAN : (double)spread.max_rank,
    };
    return (size_t)statistic < NL_COUNT(figures) ? figures[statistic] : NAN;
}

double nestlog_node_value(const nl_profile *profile, int64_t node, nestlog_quantity quantity,
                          nestlog_statistic statistic)
{
    const nl_node *found = node_at(profile, node);
    if (!found || (size_t)quantity > NESTLOG_CALL_NS)
        return NAN;
    if (quantity == NESTLOG_CALL_NS)
        return pick(nl_node_call_spread(found), statistic);
    return pick(nl_node_spread(profile, found, (nl_quantity)quantity), statistic);
}

double nestlog_node_metric(const nl_profile *profile, int64_t node, const char *metric, nestlog_statistic statistic)
{
    const nl_node *found = node_at(profile, node);
    uint32_t index = found && metric ? nl_profile_find_metric(profile, metric) : NL_NONE;
    return index == NL_NONE ? NAN : pick(nl_node_metric_spread(profile, found, index), statistic);
}

double nestlog_node_on_rank(const nl_profile *profile, int64_t node, nestlog_quantity quantity, int rank)
{
    const nl_node *found = node_at(profile, node);
    if (!found || !nl_ranks_has(nl_kept_ranks(profile), rank))
        return NAN;
    double figures[NL_QUANTITIES] = {[NL_OUTSIDE_MPI] = NAN};
    NL_EACH_IN (nl_row, row, profile->rows, found->rows) {
        if (row->rank != rank)
            continue;
        figures[NL_CALLS] += (double)row->calls;
        figures[NL_THREAD_TIME] += (double)row->time_ns;
        if (row->thread == 0) {
            figures[NL_TIME] = (double)row->time_ns;
            figures[NL_SELF] = (double)row->self_ns;
        }
    }
    return (size_t)quantity < NL_QUANTITIES ? figures[quantity] : NAN;
}
