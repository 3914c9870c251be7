#include "analysis/scaling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/threads.h"
#include "profile/query.h"
#include "tables/metadata.h"
#include "tables/rows.h"

#define BUSY_SHARE 0.01    /* of the run: a thread that ran for less only helps, as MPI's own do */
#define CULPRIT_SHARE 0.04 /* of the run's loss */
#define LEAST_SHARE 0.005  /* of the run's time */
#define NEGLIGIBLE 0.01    /* of a path's attribution */
enum { MOST_THREADS = 1 << 16 };

static uint32_t stated_threads(const nl_profile *profile)
{
    const nl_metadata *entry = nl_metadata_find(profile, NL_META_THREADS, -1);
    return entry ? (uint32_t)fmin(nl_metadata_number(profile, entry->subject), MOST_THREADS) : 0;
}

/* The most that entered one path; or, since a function has no calls, the busy ones of the first kept rank. */
static uint32_t recorded_threads(const nl_profile *profile)
{
    const nl_node *root = profile->nodes.items;
    uint32_t most = nl_most_threads(profile), busy = 0;
    NL_EACH_IN (nl_row, row, profile->rows, root->rows)
        busy += row->rank == profile->rows.items[root->rows.first].rank &&
                (double)row->time_ns >= BUSY_SHARE * nl_profile_run_ns(profile);
    return NL_MIN(most == 1 && nl_profile_has_functions(profile) ? NL_MAX(busy, 1) : most, MOST_THREADS);
}

/* Workers often go unrecorded. So OMP_NUM_THREADS decides, if every run had it and it was varied. */
static bool goes_by_stated_threads(const nl_study *study)
{
    bool is_varied = false;
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count) {
        if (!stated_threads(run->profile))
            return false;
        is_varied |= stated_threads(run->profile) != stated_threads(study->runs.items[0].profile);
    }
    return is_varied;
}

/* By the number of all threads, and then by those of a rank. */
static void set_group_keys(nl_study *study)
{
    bool is_stated = goes_by_stated_threads(study);
    NL_EACH (nl_study_run, run, study->runs.items, study->runs.count) {
        uint64_t threads = study->metric ? 1
                           : is_stated   ? stated_threads(run->profile)
                                         : recorded_threads(run->profile);
        run->group_key = run->profile->about.rank_count * threads * MOST_THREADS + (threads - 1);
    }
}

static bool can_be_split(const nl_study *study)
{
    bool knows_waiting = false;
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count) {
        if (!nl_can_attribute_time(run->profile))
            return false;
        knows_waiting |= nl_profile_knows_mpi(run->profile);
    }
    return knows_waiting && !study->metric;
}

static void name_programs(nl_scaling *scaling)
{
    NL_EACH (const nl_study_run, run, scaling->study->runs.items, scaling->study->runs.count) {
        const nl_metadata *program = nl_metadata_find(run->profile, NL_META_PROGRAM, -1);
        if (!program)
            continue;
        const char *name = nl_text_of(run->profile, program->subject);
        if (!scaling->programs[0])
            scaling->programs[0] = name;
        else if (strcmp(name, scaling->programs[0]) != 0)
            scaling->programs[1] = name;
    }
}

/* Any two programs have MPI calls in common, so only their own paths tell. */
static bool have_common_paths(const nl_profile *shape, const nl_group *a, const nl_group *b)
{
    bool a_has_any = false, b_has_any = false;
    for (uint32_t i = 1; i < shape->nodes.count; i++) {
        const nl_node *node = &shape->nodes.items[i];
        if (nl_node_meaning(shape, node).call != NL_NO_CALL || nl_node_kind(shape, node) == NL_OTHER)
            continue;
        if (a->paths[i].is_there && b->paths[i].is_there)
            return true;
        a_has_any |= a->paths[i].is_there;
        b_has_any |= b->paths[i].is_there;
    }
    return !a_has_any || !b_has_any;
}

static nl_efficiency efficiency_of(const nl_study *study, const nl_group *group, bool takes_slower)
{
    const nl_profile *profile = nl_middle_run(study, group, takes_slower)->profile;
    nl_efficiency known;
    if (!study->metric && nl_profile_knows_mpi(profile) && nl_node_efficiency(profile, profile->nodes.items, &known))
        return known;
    return (nl_efficiency){
        .load_balance = NAN, .communication = NAN, .parallel = NAN, .serialisation = NAN, .transfer = NAN};
}

static nl_efficiency middle_efficiency(const nl_study *study, const nl_group *group)
{
    nl_efficiency a = efficiency_of(study, group, false), b = efficiency_of(study, group, true);
    return (nl_efficiency){.load_balance = (a.load_balance + b.load_balance) / 2,
                           .communication = (a.communication + b.communication) / 2,
                           .parallel = (a.parallel + b.parallel) / 2,
                           .serialisation = (a.serialisation + b.serialisation) / 2,
                           .transfer = (a.transfer + b.transfer) / 2};
}

/* Medians of single paths would not add up, so the attributions are those of the middle runs. */
static bool add_attributions(nl_attribution *sums, const nl_study *study, const nl_group *group)
{
    for (int takes_slower = 0; takes_slower < 2; takes_slower++) {
        const nl_study_run *run = nl_middle_run(study, group, takes_slower);
        nl_attribution *attributions = nl_attribute_time(run->profile);
        if (!attributions)
            return false;
        for (uint32_t i = 0; i < run->profile->nodes.count; i++)
            nl_attribution_add(&sums[run->places[i]], &attributions[i], 0.5);
        free(attributions);
    }
    for (uint32_t i = study->shape->nodes.count - 1; i > 0; i--)
        nl_attribution_add(&sums[study->shape->nodes.items[i].parent], &sums[i], 1);
    return true;
}

/* Its losses are still the whole attributions. */
static bool add_scale(nl_scaling *scaling, const nl_group *group)
{
    const nl_study *study = scaling->study;
    const nl_study_run *run = &study->runs.items[group->runs.first];
    nl_scale scale = {.group = group,
                      .cost = study->metric ? NL_OF_MOST_AMOUNT : NL_OF_SLOWEST,
                      .ranks = run->profile->about.rank_count,
                      .threads = (uint32_t)(run->group_key % MOST_THREADS) + 1,
                      .efficiency = middle_efficiency(study, group)};
    const nl_scale *smallest = scaling->scales.count ? scaling->scales.items : &scale;
    scale.times_larger = (double)scale.ranks * scale.threads / ((double)smallest->ranks * smallest->threads);
    scale.ideal = scaling->is_weak ? 1 : 1 / scale.times_larger;
    scaling->has_threads |= scale.threads > 1;
    scaling->has_common_paths &= have_common_paths(study->shape, smallest->group, group);
    if (!NL_RESERVE(&scaling->scales, 1) ||
        !(scale.losses = nl_zeroed(study->shape->nodes.count, sizeof(nl_attribution))))
        return false;
    scaling->scales.items[scaling->scales.count++] = scale;
    if (scaling->is_split)
        return add_attributions(scale.losses, study, group);
    for (uint32_t i = 0; i < study->shape->nodes.count; i++)
        scale.losses[i].ns[NL_FOR_WORK] = group->paths[i].is_hidden ? 0 : nl_cost_at(&scale, i).median;
    return true;
}

/* The most that a size's attribution to a path can lack because the path is hidden. */
static double most_hidden_ns(const nl_scaling *scaling, const nl_scale *scale, uint32_t node)
{
    const nl_group *group = scale->group;
    double most_ns = 0;
    NL_EACH (const nl_study_run, run, scaling->study->runs.items + group->runs.first, group->runs.count) {
        bool is_middle =
            run == nl_middle_run(scaling->study, group, false) || run == nl_middle_run(scaling->study, group, true);
        if (nl_run_hides(run, node) && (scaling->is_split ? is_middle : group->paths[node].is_hidden))
            most_ns = fmax(most_ns, run->presence[node].most_hidden_ns);
    }
    return most_ns;
}

/* An exchange is often hidden on one rank and the worst path on many. Its loss is known all the same, if even the most
 * that is hidden would hardly change it. */
static bool is_loss_known(const nl_scaling *scaling, const nl_scale *scale, uint32_t node)
{
    double doubt_ns = scale->ideal * most_hidden_ns(scaling, scaling->scales.items, node);
    bool is_ideal_known = doubt_ns == 0 || doubt_ns <= NEGLIGIBLE * nl_attribution_ns(&scale->losses[node]);
    return is_ideal_known && most_hidden_ns(scaling, scale, node) == 0 && !scaling->study->is_unlike[node];
}

/* The smallest comes last, since all need its attributions. */
static void take_away_ideals(nl_scaling *scaling)
{
    const nl_attribution *smallest = scaling->scales.items[0].losses;
    for (uint32_t size = scaling->scales.count; size--;) {
        nl_scale *scale = &scaling->scales.items[size];
        scale->work_efficiency =
            scaling->is_split ? scale->ideal * smallest->ns[NL_FOR_WORK] / scale->losses->ns[NL_FOR_WORK] : NAN;
        for (uint32_t i = 0; i < scaling->study->shape->nodes.count; i++)
            nl_attribution_add(&scale->losses[i], &smallest[i], is_loss_known(scaling, scale, i) ? -scale->ideal : NAN);
    }
}

static int compare_culprits(const void *left, const void *right)
{
    const nl_culprit *a = left, *b = right;
    double a_ns = nl_attribution_ns(&a->loss), b_ns = nl_attribution_ns(&b->loss);
    return a_ns != b_ns ? NL_COMPARE(b_ns, a_ns) : NL_COMPARE(a->node, b->node);
}

/* From the leaves up, a path is taken once it has gathered enough loss that none below it was taken for. So a loss that
 * is spread over many small paths shows at their parent. */
static bool find_culprits(nl_scale *scale, const nl_profile *shape)
{
    double least_ns = fmax(CULPRIT_SHARE * nl_attribution_ns(scale->losses), LEAST_SHARE * nl_cost_at(scale, 0).median);
    nl_attribution *taken = nl_zeroed(shape->nodes.count, sizeof *taken);
    for (uint32_t i = shape->nodes.count; taken && i--;) {
        nl_culprit culprit = {.node = i, .is_rest = nl_attribution_ns(&taken[i]) > 0, .loss = scale->losses[i]};
        nl_attribution_add(&culprit.loss, &taken[i], -1);
        if (nl_attribution_ns(&culprit.loss) > least_ns && nl_node_kind(shape, &shape->nodes.items[i]) != NL_OTHER) {
            NL_APPEND(&scale->culprits, culprit);
            taken[i] = scale->losses[i];
        }
        if (i)
            nl_attribution_add(&taken[shape->nodes.items[i].parent], &taken[i], 1);
    }
    nl_sort(scale->culprits.items, scale->culprits.count, sizeof(nl_culprit), compare_culprits);
    bool done = taken && !scale->culprits.failed;
    free(taken);
    return done;
}

static uint32_t focus_below(const nl_scaling *scaling, uint32_t node)
{
    const nl_profile *shape = scaling->study->shape;
    const nl_attribution *losses = nl_largest(scaling)->losses;
    uint32_t worst = node;
    double most_ns = nl_attribution_ns(losses) / 2;
    NL_EACH_CHILD (child, shape, node) {
        if (nl_attribution_ns(&losses[child]) > most_ns &&
            nl_node_kind(shape, &shape->nodes.items[child]) != NL_OTHER) {
            most_ns = nl_attribution_ns(&losses[child]);
            worst = child;
        }
    }
    return worst;
}

bool nl_scaling_make(nl_scaling *scaling, nl_study *study, bool is_weak)
{
    *scaling =
        (nl_scaling){.study = study, .is_weak = is_weak, .is_split = can_be_split(study), .has_common_paths = true};
    set_group_keys(study);
    if (!nl_study_align(study))
        return false;
    NL_EACH (const nl_group, group, study->groups.items, study->groups.count)
        if (!add_scale(scaling, group))
            return false;
    name_programs(scaling);
    take_away_ideals(scaling);
    for (uint32_t next; (next = focus_below(scaling, scaling->focus)) != scaling->focus;)
        scaling->focus = next;
    NL_EACH (nl_scale, scale, scaling->scales.items, scaling->scales.count)
        if (!find_culprits(scale, study->shape))
            return false;
    return true;
}

void nl_scaling_free(nl_scaling *scaling)
{
    NL_EACH (nl_scale, scale, scaling->scales.items, scaling->scales.count) {
        free(scale->losses);
        free(scale->culprits.items);
    }
    free(scaling->scales.items);
}

nl_progress nl_progress_of(const nl_scaling *scaling, const nl_scale *scale, uint32_t node)
{
    double ns = scaling->study->is_unlike[node] ? NAN : nl_cost_at(scale, node).median,
           ideal_ns = scale->ideal * nl_cost_at(scaling->scales.items, node).median;
    double efficiency = ns > 0 && ideal_ns > 0 ? ideal_ns / ns : NAN;
    return (nl_progress){
        .speedup = efficiency * scale->times_larger, .efficiency = efficiency, .lost_ns = ns - ideal_ns};
}
