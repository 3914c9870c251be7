#include "viewers/wording/scaling.h"

#include <math.h>

#include "base/text.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/wording/units.h"
#include "viewers/wording/work.h"

#define GOOD_EFFICIENCY 0.95
#define MOSTLY (2.0 / 3)
#define WORTH_A_SENTENCE 0.1 /* of the run's loss, for any path but the first */
enum { MOST_PATH_FINDINGS = 2 };

void nl_add_scale(nl_string *string, const nl_scaling *scaling, const nl_scale *scale)
{
    nl_string_format(string, "%u rank%s", scale->ranks, scale->ranks == 1 ? "" : "s");
    if (scaling->has_threads)
        nl_string_format(string, " x %u thread%s", scale->threads, scale->threads == 1 ? "" : "s");
}

const char *nl_unit_of_cost(const nl_scaling *scaling)
{
    const nl_profile *owner;
    const nl_metric *metric = nl_study_metric(scaling->study, &owner);
    return metric ? nl_text_of(owner, metric->unit) : scaling->study->metric ? "" : "ns";
}

static bool is_of_whole_runs(const nl_scaling *scaling)
{
    return nl_profile_is_whole_run(scaling->study->shape);
}

void nl_add_scaling_title(nl_string *string, const nl_scaling *scaling)
{
    nl_string_add(string, scaling->is_weak ? "Weak scaling" : "Strong scaling");
    if (!is_of_whole_runs(scaling)) {
        nl_string_add(string, " of ");
        nl_path_describe(string, scaling->study->shape, 0);
    }
    if (scaling->programs[0] && !scaling->programs[1]) {
        nl_string_add(string, is_of_whole_runs(scaling) ? " of " : " in ");
        nl_text_show(string, scaling->programs[0], 40);
    }
    if (scaling->study->metric) {
        nl_string_add(string, ", by ");
        nl_text_show(string, scaling->study->metric, 60);
    }
}

static double run_loss_ns(const nl_scaling *scaling)
{
    return nl_progress_of(scaling, nl_largest(scaling), 0).lost_ns;
}

/* Whether some repeat of the largest size is as quick as some repeat of the smallest says that it should be. */
static bool is_within_repeats(const nl_scaling *scaling)
{
    const nl_scale *largest = nl_largest(scaling);
    return nl_cost_at(largest, 0).least <= largest->ideal * nl_cost_at(scaling->scales.items, 0).most;
}

static bool loses_time(const nl_scaling *scaling)
{
    return nl_progress_of(scaling, nl_largest(scaling), 0).efficiency < GOOD_EFFICIENCY && !is_within_repeats(scaling);
}

/* The focus, and then the worst culprits that say more than it does. Returns their number. */
static uint32_t choose_paths(const nl_scaling *scaling, nl_culprit chosen[MOST_PATH_FINDINGS])
{
    uint32_t count = 0, focus = scaling->focus;
    if (!nl_says_how_it_scales(scaling) || !loses_time(scaling))
        return 0;
    if (focus)
        chosen[count++] = (nl_culprit){.node = focus, .loss = nl_largest(scaling)->losses[focus]};
    NL_EACH (const nl_culprit, culprit, nl_largest(scaling)->culprits.items, nl_largest(scaling)->culprits.count) {
        uint32_t last_below = culprit->node + scaling->study->shape->nodes.items[culprit->node].descendants;
        bool holds_focus = focus && focus >= culprit->node && focus <= last_below;
        bool is_large = !count || nl_attribution_ns(&culprit->loss) >= WORTH_A_SENTENCE * run_loss_ns(scaling);
        if (count < MOST_PATH_FINDINGS && is_large && !holds_focus)
            chosen[count++] = *culprit;
    }
    return count;
}

uint32_t nl_scaling_finding_count(const nl_scaling *scaling)
{
    nl_culprit chosen[MOST_PATH_FINDINGS];
    return 1 + choose_paths(scaling, chosen);
}

static void put_scale(const nl_sentence *out, const char *words, const nl_scaling *scaling, const nl_scale *scale)
{
    nl_put(out, words);
    nl_add_scale(out->line, scaling, scale);
}

static void put_cost(const nl_sentence *out, const char *words, const nl_scaling *scaling, double cost)
{
    nl_put(out, words);
    if (scaling->study->metric)
        nl_add_amount(out->line, cost, nl_unit_of_cost(scaling));
    else
        nl_add_time(out->line, cost);
}

static nl_cause main_cause(const nl_attribution *loss)
{
    nl_cause most = NL_FOR_WORK;
    for (nl_cause cause = 0; cause < NL_CAUSES; cause++)
        most = loss->ns[cause] > loss->ns[most] ? cause : most;
    return most;
}

static void put_causes(const nl_sentence *out, const nl_scaling *scaling, const nl_attribution *loss)
{
    const char *const words[NL_CAUSES] = {scaling->is_weak ? "work that grows" : "work that does not shrink", "waiting",
                                          "transfer"};
    nl_cause most = main_cause(loss);
    nl_put(out, loss->ns[most] >= MOSTLY * nl_attribution_ns(loss) ? ", mostly to " : ", above all to ");
    nl_put(out, words[most]);
}

static const nl_scale *quickest_of(const nl_scaling *scaling)
{
    const nl_scale *quickest = nl_largest(scaling);
    NL_EACH (const nl_scale, scale, scaling->scales.items, scaling->scales.count)
        quickest = nl_cost_at(scale, 0).median < nl_cost_at(quickest, 0).median ? scale : quickest;
    return quickest;
}

/* Amdahl's law solved for the serial part, as Karp and Flatt did; or the size past which the run gets slower. */
static void put_limit(const nl_sentence *out, const nl_scaling *scaling)
{
    const nl_scale *largest = nl_largest(scaling), *quickest = quickest_of(scaling);
    if (quickest != largest) {
        put_scale(out, " It is quickest on ", scaling, quickest);
        nl_put(out, ".");
    } else {
        double speedup = nl_progress_of(scaling, largest, 0).speedup;
        nl_put_percent(out, " That is as if ", (1 / speedup - largest->ideal) / (1 - largest->ideal));
        nl_put(out, is_of_whole_runs(scaling) ? " of the smallest run were serial." : " of it were serial.");
    }
}

static void put_other_programs(const nl_sentence *out, const nl_scaling *scaling)
{
    if (scaling->programs[1]) {
        nl_put(out, "The runs are of different programs, ");
        nl_text_show(out->line, scaling->programs[0], 40);
        nl_put(out, " and ");
        nl_text_show(out->line, scaling->programs[1], 40);
    } else {
        nl_put(out, "The runs have no path of their own in common");
    }
    nl_put(out, ", so these figures may say nothing about scaling.");
}

static void put_one_size(const nl_sentence *out, const nl_scaling *scaling)
{
    const nl_scale *first = scaling->scales.items, *quickest = quickest_of(scaling);
    if (scaling->scales.count == 1) {
        put_scale(out, "Every run has ", scaling, first);
        nl_put(out, ", so there is no other size to compare with.");
        return;
    }
    nl_put_count(out, "Every run has ", (double)first->ranks * first->threads);
    put_scale(out, " threads in all, so there is no other size to compare with. The quickest layout is ", scaling,
              quickest);
    nl_put_time(out, ", with ", nl_cost_at(quickest, 0).median);
    nl_put(out, ".");
}

static const char *verdict_without_loss(const nl_scaling *scaling, double efficiency)
{
    if (isnan(efficiency))
        return ".";
    if (efficiency < GOOD_EFFICIENCY)
        return ". The repeats differ by as much, so that may be noise.";
    return is_of_whole_runs(scaling) ? ". It scales well." : ". That path loses little.";
}

static void put_progress(const nl_sentence *out, const nl_scaling *scaling)
{
    const nl_scale *largest = nl_largest(scaling);
    if (!is_of_whole_runs(scaling)) {
        nl_put_path(out, "These figures are of ", 0);
        nl_put(out, " alone, and not of the whole run. ");
    }
    nl_progress run = nl_progress_of(scaling, largest, 0);
    put_scale(out, "From ", scaling, scaling->scales.items);
    put_scale(out, " to ", scaling, largest);
    if (scaling->is_weak) {
        nl_put_time(out, ", the time goes from ", nl_cost_at(scaling->scales.items, 0).median);
        nl_put_time(out, " to ", nl_cost_at(largest, 0).median);
    } else {
        nl_put_count(out, ", the speed-up is ", run.speedup);
        nl_put_count(out, " of an ideal ", largest->times_larger);
    }
    nl_put_percent(out, ", an efficiency of ", run.efficiency);
    if (!loses_time(scaling)) {
        nl_put(out, verdict_without_loss(scaling, run.efficiency));
        return;
    }
    nl_put_time(out, is_of_whole_runs(scaling) ? ". The run loses " : ". That path loses ", run.lost_ns);
    if (scaling->is_split)
        put_causes(out, scaling, largest->losses);
    nl_put(out, ".");
    if (!scaling->is_weak)
        put_limit(out, scaling);
}

static void put_amounts(const nl_sentence *out, const nl_scaling *scaling, uint32_t node)
{
    if (nl_cost_at(scaling->scales.items, node).median == 0) {
        put_scale(out, " has none on ", scaling, scaling->scales.items);
        nl_put(out, ".");
        return;
    }
    put_cost(out, " goes from ", scaling, nl_cost_at(scaling->scales.items, node).median);
    put_cost(out, " to ", scaling, nl_cost_at(nl_largest(scaling), node).median);
    put_cost(out, ", where ", scaling, nl_largest(scaling)->ideal * nl_cost_at(scaling->scales.items, node).median);
    nl_put(out, " would be ideal.");
}

static void put_progress_of_metric(const nl_sentence *out, const nl_scaling *scaling)
{
    put_scale(out, "From ", scaling, scaling->scales.items);
    put_scale(out, " to ", scaling, nl_largest(scaling));
    nl_put(out, ", the rank with the most");
    put_amounts(out, scaling, 0);
}

static void put_culprit_of_metric(const nl_sentence *out, const nl_scaling *scaling, const nl_culprit *culprit)
{
    nl_put_path(out, culprit->is_rest ? "The rest of " : "", culprit->node);
    put_cost(out, " has ", scaling, nl_attribution_ns(&culprit->loss));
    nl_put(out, culprit->is_rest ? " too much." : " too much: it");
    if (!culprit->is_rest)
        put_amounts(out, scaling, culprit->node);
}

static const char *explanation(const nl_scaling *scaling, const nl_attribution *loss, nl_activity activity)
{
    switch (main_cause(loss)) {
    case NL_FOR_WAITING:
        return "Others wait for it: look for serial or uneven work there.";
    case NL_FOR_TRANSFER:
        return "All ranks are in MPI then: look for fewer or smaller messages.";
    default:
        if (activity == NL_IN_FILES)
            return "That is time on files: the ranks share a file system, or each repeats the same calls.";
        return scaling->is_weak
                   ? "Its work on each rank grows with the job."
                   : "Its work does not shrink: it is repeated, serial, or short of memory bandwidth or cores.";
    }
}

static void put_culprit(const nl_sentence *out, const nl_scaling *scaling, const nl_culprit *culprit)
{
    double lost_ns = nl_attribution_ns(&culprit->loss);
    uint32_t focus = scaling->focus;
    if (focus && culprit->node > focus && culprit->node <= focus + out->profile->nodes.items[focus].descendants)
        nl_put(out, culprit->is_rest ? "Within it, the rest of " : "Within it, ");
    else
        nl_put(out, culprit->is_rest ? "The rest of " : "");
    nl_put_path(out, "", culprit->node);
    nl_put_time(out, " loses ", lost_ns);
    if (lost_ns <= run_loss_ns(scaling)) {
        nl_put_percent(out, " (", lost_ns / run_loss_ns(scaling));
        nl_put(out, " of the loss)");
    }
    nl_put(out, ".");
    nl_task task = nl_study_task_of(scaling->study, out->profile->nodes.items[culprit->node].hash);
    if (task) {
        nl_string_format(out->line, " That is %s: let all ranks do their part of it, or do less of it.",
                         nl_task_labels[task]);
    } else if (scaling->is_split) {
        nl_put(out, " ");
        nl_put(out, explanation(scaling, &culprit->loss, nl_node_activity(out->profile, culprit->node)));
    }
}

void nl_add_scaling_finding(nl_string *line, nl_mentions *mentions, const nl_scaling *scaling, uint32_t index)
{
    nl_sentence out = {.line = line, .mentions = mentions, .profile = scaling->study->shape};
    nl_culprit chosen[MOST_PATH_FINDINGS];
    bool is_of_metric = scaling->study->metric;
    if (index && index <= choose_paths(scaling, chosen))
        (is_of_metric ? put_culprit_of_metric : put_culprit)(&out, scaling, &chosen[index - 1]);
    else if (nl_says_how_it_scales(scaling))
        (is_of_metric ? put_progress_of_metric : put_progress)(&out, scaling);
    else if (nl_is_of_one_program(scaling))
        put_one_size(&out, scaling);
    else
        put_other_programs(&out, scaling);
}

const char *nl_losses_key(const nl_scaling *scaling)
{
    if (scaling->study->metric)
        return "Each figure is the most on one rank, and a loss is what that has above the ideal.";
    return scaling->is_split
               ? "A loss is time above the ideal, as a mean over ranks. Waiting is charged to the path that caused it."
               : "A loss is the slowest rank's time above the ideal. Some run lacks MPI calls or enough of a timeline, "
                 "so losses are not split, and a path that only waits shows a loss too.";
}
