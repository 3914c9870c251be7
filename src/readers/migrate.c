#include "readers/migrate.h"

#include <stdlib.h>

#include "tables/activities.h"
#include "tables/cores.h"
#include "tables/occupancy.h"
#include "tables/rows.h"
#include "tables/timeline.h"

static bool has_left_mpi(const nl_profile *profile, uint32_t index)
{
    nl_activity activity = nl_node_activity(profile, index);
    return activity == NL_IN_FILES || activity == NL_THREAD_WAIT;
}

static void move_occupancies(nl_profile *profile, uint32_t index)
{
    NL_CHANGE_EACH_IN (nl_occupancy, occupancy, profile->occupancies, profile->nodes.items[index].occupancies) {
        nl_sample_totals *totals = &profile->sample_totals.items[occupancy->sample];
        uint32_t moved = nl_is_waiting(occupancy) ? NL_MIN(occupancy->count, totals->waiting) : 0;
        totals->waiting -= moved;
        totals->working += moved;
        occupancy->activity = nl_node_activity(profile, index);
    }
}

/* Only its time outside MPI told how much of it was in MPI. */
static void split_hidden_paths(nl_profile *profile, nl_node *other)
{
    nl_u128 time_ns = other->over_ranks[NL_TIME].sum, outside_ns = other->over_ranks[NL_OUTSIDE_MPI].sum;
    nl_activity_time in_mpi = {.rank = NL_ALL_RANKS, .activity = NL_IN_MPI, .ns = time_ns - outside_ns};
    if (outside_ns < time_ns && !(other->unknown & NL_UNKNOWN_MPI) && !other->activities.count)
        NL_APPEND_TO(&other->activities, &profile->activities, in_mpi);
}

/* This takes a row for each rank, and no hidden paths. */
static void work_out_time_outside_mpi(nl_profile *profile)
{
    uint64_t *outside_ns = nl_rows_outside_mpi(profile);
    profile->rows.failed |= !outside_ns;
    if (!outside_ns)
        return;
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        nl_stat over_ranks = {0};
        uint32_t count = 0;
        NL_EACH_IN (nl_row, row, profile->rows, node->rows) {
            if (count && row[-1].rank == row->rank)
                continue;
            nl_stat own = nl_stat_of(outside_ns[row - profile->rows.items], row->rank);
            over_ranks = nl_stat_merge(&over_ranks, count++, &own, 1);
        }
        if (count == node->rank_count)
            node->over_ranks[NL_OUTSIDE_MPI] = over_ranks;
    }
    free(outside_ns);
}

/* What the main threads did not spend on a core or in the queue for one, nor in calls that have an activity now. */
static nl_u128 blocked_ns(const nl_profile *profile, int32_t rank, nl_u128 awake_ns)
{
    nl_u128 rest_ns = 0;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_activity_sums self = nl_self_by_activity(profile, i, rank);
        rest_ns += self.ns[NL_COMPUTE] + self.ns[NL_IN_MPI];
    }
    return rest_ns - NL_MIN(awake_ns, rest_ns);
}

void nl_migrate_to_activities(nl_profile *profile)
{
    bool has_changed = false, has_hidden_paths = false;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        if (has_left_mpi(profile, i)) {
            move_occupancies(profile, i);
            has_changed = true;
        } else if (nl_node_kind(profile, &profile->nodes.items[i]) == NL_OTHER) {
            split_hidden_paths(profile, &profile->nodes.items[i]);
            has_hidden_paths = true;
        }
    }
    bool keeps_all = nl_ranks_count(nl_kept_ranks(profile)) == profile->about.rank_count;
    if (has_changed && keeps_all && !has_hidden_paths)
        work_out_time_outside_mpi(profile);
    nl_cores *cores = profile->cores.items;
    if (profile->cores.count && cores->rank_count == profile->about.rank_count)
        cores->blocked_ns = blocked_ns(profile, NL_ALL_RANKS, cores->cpu.sum + cores->queue.sum);
    NL_EACH (nl_core_row, row, profile->core_rows.items, profile->core_rows.count)
        row->use.blocked_ns = (uint64_t)blocked_ns(profile, row->rank, (nl_u128)row->use.cpu_ns + row->use.queue_ns);
}
