#include "analysis/activities.h"

#include <math.h>

#include "profile/query.h"
#include "tables/cores.h"
#include "tables/metadata.h"
#include "tables/rows.h"

static void add_sums(nl_split *split, nl_activity_sums sums, double factor)
{
    for (int activity = 0; activity < NL_ACTIVITIES; activity++)
        split->ns[activity] += factor * (double)sums.ns[activity];
}

static void add_split(nl_split *sum, const nl_split *part)
{
    for (int activity = 0; activity < NL_ACTIVITIES; activity++)
        sum->ns[activity] += part->ns[activity];
}

/* Zero for each activity that the paths of a profile know, and NaN for the others. */
static nl_split known_activities(const nl_profile *profile)
{
    bool is_ours = !(profile->nodes.items->unknown & NL_UNKNOWN_MPI);
    bool knows_mpi = nl_profile_knows_mpi(profile) || !nl_metadata_find(profile, NL_META_MPI, -1);
    double from_names = is_ours ? 0 : NAN, from_samples = nl_profile_has_wall_samples(profile) ? 0 : NAN;
    return (nl_split){{[NL_IN_MPI] = knows_mpi ? from_names : NAN,
                       [NL_IN_FILES] = from_names,
                       [NL_THREAD_WAIT] = from_names,
                       [NL_BLOCKED] = from_samples,
                       [NL_NO_CORE] = from_samples}};
}

void nl_split_forget_like(nl_split *split, const nl_split *other)
{
    for (int activity = NL_COMPUTE + 1; activity < NL_ACTIVITIES; activity++) {
        if (isnan(other->ns[activity]) && !isnan(split->ns[activity])) {
            split->ns[NL_COMPUTE] += split->ns[activity];
            split->ns[activity] = NAN;
        }
    }
}

static bool goes_by_kernel_totals(const nl_profile *profile)
{
    return profile->cores.count && !nl_profile_has_wall_samples(profile) && nl_profile_is_whole_run(profile);
}

/* The kernel does not say where a thread lacked a core, so compute gets its share of that time. */
static void add_kernel_totals(nl_split *root, double blocked_ns, double cpu_ns, double queue_ns)
{
    root->ns[NL_BLOCKED] = fmin(blocked_ns, root->ns[NL_COMPUTE]);
    double awake_ns = root->ns[NL_COMPUTE] - root->ns[NL_BLOCKED];
    root->ns[NL_NO_CORE] = awake_ns * queue_ns / fmax(cpu_ns + queue_ns, 1);
    root->ns[NL_COMPUTE] = awake_ns - root->ns[NL_NO_CORE];
}

nl_split nl_run_split(const nl_profile *profile)
{
    nl_split split = {0}, known = known_activities(profile);
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        add_sums(&split, nl_self_by_activity(profile, i, NL_ALL_RANKS), 1.0 / profile->about.rank_count);
    nl_split_forget_like(&split, &known);
    const nl_cores *cores = profile->cores.items;
    if (goes_by_kernel_totals(profile))
        add_kernel_totals(&split, (double)cores->blocked_ns / cores->rank_count, (double)cores->cpu.sum,
                          (double)cores->queue.sum);
    return split;
}

nl_split *nl_split_by_node(const nl_profile *profile)
{
    nl_split *splits = nl_zeroed(profile->nodes.count, sizeof *splits), known = known_activities(profile);
    if (!splits)
        return NULL;
    for (uint32_t i = profile->nodes.count - 1; i > 0; i--) {
        add_sums(&splits[i], nl_self_by_activity(profile, i, NL_ALL_RANKS), 1.0 / profile->about.rank_count);
        add_split(&splits[profile->nodes.items[i].parent], &splits[i]);
        nl_split_forget_like(&splits[i], &known);
    }
    splits[0] = nl_run_split(profile);
    return splits;
}

nl_split *nl_split_by_row(const nl_profile *profile)
{
    static const nl_split unknown = {{0, NAN, NAN, NAN, NAN, NAN}};
    nl_split *splits = nl_zeroed(profile->rows.count, sizeof *splits), known = known_activities(profile);
    for (uint32_t i = profile->nodes.count; splits && i--;) {
        const nl_node *node = &profile->nodes.items[i];
        NL_EACH_IN (nl_row, row, profile->rows, node->rows) {
            nl_split *split = &splits[row - profile->rows.items];
            if (row->thread == 0) {
                add_sums(split, nl_self_by_activity(profile, i, row->rank), 1);
                uint32_t above = i ? nl_main_row(profile, &profile->nodes.items[node->parent], row->rank) : NL_NONE;
                if (above != NL_NONE)
                    add_split(&splits[above], split);
            }
            nl_split_forget_like(split, row->thread ? &unknown : &known);
        }
    }
    NL_EACH (const nl_core_row, own, profile->core_rows.items, profile->core_rows.count) {
        uint32_t root = nl_main_row(profile, profile->nodes.items, own->rank);
        if (splits && root != NL_NONE && goes_by_kernel_totals(profile))
            add_kernel_totals(&splits[root], (double)own->use.blocked_ns, (double)own->use.cpu_ns,
                              (double)own->use.queue_ns);
    }
    return splits;
}

nl_activity nl_main_activity(const nl_split *split)
{
    nl_activity most = NL_COMPUTE;
    for (int activity = 0; activity < NL_ACTIVITIES; activity++)
        most = split->ns[activity] > split->ns[most] ? (nl_activity)activity : most;
    return most;
}

bool nl_split_says_anything(const nl_split *split)
{
    for (int activity = NL_COMPUTE + 1; activity < NL_ACTIVITIES; activity++)
        if (!isnan(split->ns[activity]) && (split->ns[activity] > 0 || activity == NL_BLOCKED))
            return true;
    return false;
}

bool nl_activity_is_estimate(const nl_profile *profile, nl_activity activity)
{
    if (activity == NL_BLOCKED || activity == NL_NO_CORE)
        return true;
    NL_EACH (const nl_activity_time, time, profile->activities.items, profile->activities.count)
        if (time->activity == activity && activity != NL_IN_MPI && activity != NL_COMPUTE)
            return nl_profile_has_wall_samples(profile);
    return false;
}
