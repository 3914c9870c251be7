#include "viewers/wording/comparison.h"

#include <math.h>

#include "base/text.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/wording/run.h"
#include "viewers/wording/units.h"
#include "viewers/wording/work.h"

#define LEAST_FACTOR 11 /* above which a percentage is hard to read */

void nl_add_side_name(nl_string *string, const nl_comparison *comparison, int side)
{
    const nl_group *group = &comparison->study->groups.items[side];
    uint32_t others = group->runs.count - 1;
    nl_string_add(string, others ? "the median of " : "");
    nl_text_show(string, nl_middle_run(comparison->study, group, false)->name, 200);
    if (others)
        nl_string_format(string, " and %u other%s", others, others == 1 ? "" : "s");
}

void nl_add_side_summary(nl_string *string, const nl_comparison *comparison, int side)
{
    const nl_group *group = &comparison->study->groups.items[side];
    nl_repeated elapsed = group->paths->of[NL_OF_SLOWEST];
    nl_add_job(string, nl_middle_run(comparison->study, group, false)->profile);
    nl_add_durations(string, elapsed.least, elapsed.most);
}

const char *nl_figure_unit(const nl_comparison *comparison, nl_figure figure)
{
    figure = figure == NL_OF_ALL_SITES ? comparison->whole : figure;
    if (figure != NL_OF_AMOUNT && figure != NL_OF_SELF_AMOUNT)
        return "ns";
    const nl_profile *owner;
    const nl_metric *metric = nl_study_metric(comparison->study, &owner);
    return metric ? nl_text_of(owner, metric->unit) : "";
}

void nl_add_figure(nl_string *string, const nl_comparison *comparison, nl_figure figure, double value)
{
    const char *unit = nl_figure_unit(comparison, figure);
    if (*unit)
        nl_add_amount(string, value, unit);
    else
        nl_add_count(string, value);
}

void nl_add_side_figure(nl_string *string, const nl_comparison *comparison, int side, uint32_t node, nl_figure figure)
{
    const nl_group_path *path = nl_side(comparison, side, node);
    if (path->is_hidden)
        nl_string_add(string, "hidden");
    else if (nl_side_has(comparison, side, node, figure))
        nl_add_figure(string, comparison, figure, path->of[figure].median);
}

void nl_add_change(nl_string *string, const nl_comparison *comparison, uint32_t node, nl_figure figure)
{
    double change = nl_change(comparison, node, figure);
    if (isnan(change)) {
        nl_string_add(string, "unknown");
        return;
    }
    nl_string_add(string, change > 0 ? "+" : change < 0 ? "-" : "");
    nl_add_figure(string, comparison, figure, fabs(change));
}

void nl_add_growth(nl_string *string, const nl_comparison *comparison, uint32_t node, nl_figure figure)
{
    bool was_there = nl_side_has(comparison, NL_OLD, node, figure);
    double before = nl_side(comparison, NL_OLD, node)->of[figure].median;
    double growth = nl_change(comparison, node, figure) / before;
    if (nl_is_obscured(comparison, node))
        return;
    if (!was_there || !nl_side_has(comparison, NL_NEW, node, figure)) {
        nl_string_add(string, was_there ? "gone" : "new");
    } else if (before > 0 && growth + 1 >= LEAST_FACTOR) {
        nl_add_amount(string, growth + 1, "");
        nl_string_add_char(string, 'x');
    } else if (before > 0) {
        nl_string_add(string, growth > 0 ? "+" : "");
        nl_add_percent(string, growth);
    }
}

static void add_more_or_less(nl_string *string, const nl_comparison *comparison, nl_figure figure, const char *same)
{
    double change = nl_change(comparison, 0, figure);
    if (change == 0) {
        nl_string_add(string, same);
        return;
    }
    nl_add_figure(string, comparison, figure, fabs(change));
    nl_string_add(string, change > 0 ? " more" : " less");
    if (nl_side(comparison, NL_OLD, 0)->of[figure].median > 0) {
        nl_string_add(string, " (");
        nl_add_growth(string, comparison, 0, figure);
        nl_string_add_char(string, ')');
    }
}

void nl_add_outcome(nl_string *string, const nl_comparison *comparison)
{
    const nl_profile *owner;
    if (nl_profile_is_whole_run(comparison->study->shape))
        nl_string_add(string, "The run");
    else
        nl_path_describe(string, comparison->study->shape, 0);
    nl_string_add(string, " takes ");
    add_more_or_less(string, comparison, NL_OF_SLOWEST, "the same time");
    if (nl_study_metric(comparison->study, &owner)) {
        nl_string_add(string, ". Of ");
        nl_text_show(string, comparison->study->metric, 60);
        nl_string_add(string, " it has ");
        add_more_or_less(string, comparison, NL_OF_AMOUNT, "the same");
    }
    nl_string_add_char(string, '.');
}

void nl_add_regressed(nl_string *string, const nl_comparison *comparison, const nl_regression *regression)
{
    const nl_profile *shape = comparison->study->shape;
    if (regression->figure == NL_OF_SLOWEST) {
        nl_string_add(string, "the elapsed time");
        if (nl_profile_is_whole_run(shape))
            return;
        nl_string_add(string, " of ");
    }
    nl_string_add(string, nl_task_prefix(comparison->study, regression->node));
    nl_path_describe_within(string, shape, regression->node, 400);
    nl_string_add(string, regression->figure == NL_OF_ALL_SITES ? " (with its other call sites)" : "");
}

void nl_add_regression(nl_string *string, const nl_comparison *comparison, const nl_regression *regression)
{
    for (int side = 0; side < NL_SIDES; side++) {
        nl_string_add(string, side == NL_OLD ? " went from " : " to ");
        nl_add_figure(string, comparison, regression->figure,
                      nl_side(comparison, side, regression->node)->of[regression->figure].median);
    }
    if (comparison->study->metric) { /* three digits may not show the change of a count */
        nl_string_add(string, " (");
        nl_text_show(string, comparison->study->metric, 60);
        nl_string_add_char(string, ' ');
        nl_add_change(string, comparison, regression->node, regression->figure);
        nl_string_add_char(string, ')');
    }
    nl_string_format(string, ", up by more than %g%%", comparison->gate.percent);
}

void nl_add_changes_key(nl_string *string, const nl_comparison *comparison, const nl_changes *changes)
{
    const char *metric = comparison->study->metric;
    if (!changes->count && !changes->below_threshold) {
        nl_string_add(string, "No path's ");
        nl_text_show(string, metric ? metric : "time", 60);
        nl_string_add(string, " changed.");
        return;
    }
    nl_string_add(string, metric ? "Amounts are of all ranks." : "Times are means over ranks, summed over threads.");
    if (changes->left_out)
        nl_string_format(string, " %u more paths %schanged; --threshold 0 shows all.",
                         changes->left_out + changes->below_threshold, changes->has_unknown ? "may have " : "");
    else if (changes->below_threshold)
        nl_string_format(string, " Changes below the threshold of %g%%: %u.", comparison->study->shape->about.threshold,
                         changes->below_threshold);
}
