#include "cli/runs.h"

#include <stdlib.h>

#include "analysis/gate.h"
#include "cli/files.h"
#include "cli/own_runs.h"
#include "cli/selection.h"
#include "tables/metadata.h"
#include "viewers/wording/comparison.h"

#define DEFAULT_LEAST_PERCENT 1 /* of the time; an exact count needs none */
enum { BRIEF_ROWS = 14 };       /* with the rest of the text, one screen */

bool nl_add_run_to(nl_study *study, nl_profile *profile, const char *name, uint64_t group_key,
                   const nl_request *request, nl_error *error)
{
    if (!profile)
        return false;
    if (request->fail_above >= 0 && nl_profile_is_unfinished(profile)) {
        nestlog_profile_free(profile);
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                       "%.400s is of a job that was killed or still running, so the gate cannot judge by it", name);
    }
    nl_study_run run = {.name = name, .group_key = group_key, .hiding = nl_hiding_of(profile)};
    run.profile = nl_select(profile, name, request, NL_ONE_OF_SEVERAL, error);
    return run.profile && (nl_study_add(study, run) || nl_fail_memory(error));
}

nl_view nl_view_of_study(const nl_study *study, const nl_request *request)
{
    nl_view view = nl_view_of(study->shape, request);
    view.most_rows = request->threshold >= 0 ? 0 : BRIEF_ROWS;
    return view;
}

static nl_gate gate_of(const nl_request *request)
{
    double least_percent = request->metric ? 0 : DEFAULT_LEAST_PERCENT;
    return (nl_gate){.percent = request->fail_above,
                     .least_percent = request->ignore_below < 0 ? least_percent : request->ignore_below,
                     .least_change = request->min_change.amount};
}

static bool check_filter(const nl_comparison *comparison, const nl_request *request, nl_error *error)
{
    for (uint32_t i = 0; i < comparison->study->shape->nodes.count; i++)
        if (comparison->is_chosen[i])
            return true;
    return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "no name in any of the runs matches \"%.400s\"", request->filter);
}

static bool check_hidden_paths(const nl_comparison *comparison, nl_error *error)
{
    for (uint32_t i = 0; i < comparison->study->shape->nodes.count; i++)
        if (comparison->is_chosen[i] && !nl_is_obscured(comparison, i))
            return true;
    return comparison->gate.percent < 0 ||
           nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                   "some run hides every path that matches the filter, so the gate cannot judge them");
}

/* The output of a job that crashed may pass for folded stacks, and would look like a gain. A rebuild may rename every
 * function, so any of those matches any other. */
static bool check_common_paths(const nl_comparison *comparison, nl_error *error)
{
    const nl_profile *shape = comparison->study->shape;
    bool had_any = false, had_functions = false, has_functions = false;
    for (uint32_t i = 1; i < shape->nodes.count; i++) {
        const nl_group_path *old = nl_side(comparison, NL_OLD, i), *new = nl_side(comparison, NL_NEW, i);
        bool is_function = nl_is_function(shape, &shape->nodes.items[i]);
        had_any |= old->is_there;
        had_functions |= is_function && old->is_there;
        has_functions |= is_function && new->is_there;
        if (is_function ? had_functions && has_functions : old->has_any_site && new->has_any_site)
            return true;
    }
    return !had_any || comparison->gate.percent < 0 || comparison->regressions.count ||
           nl_fail(error, NESTLOG_ERROR_ARGUMENT, "the new run has none of the old paths, so the gate cannot judge it");
}

/* The text has this among its caveats. */
static void warn_of_unfinished_runs(const nl_study *study, const nl_outputs *outputs)
{
    NL_EACH (const nl_output, output, outputs->items, outputs->count)
        if (output->stream && output->viewer == nl_viewer_named("text"))
            return;
    NL_EACH (const nl_study_run, run, study->runs.items, study->runs.count)
        if (nl_profile_is_unfinished(run->profile))
            nl_warn("%.400s is of a job that was killed or still running, so its times cover only a part", run->name);
}

static nl_outcome say_regressions(const nl_comparison *comparison)
{
    nl_string line = {0};
    NL_EACH (const nl_regression, regression, comparison->regressions.items, comparison->regressions.count) {
        nl_string_cut(&line, 0);
        nl_add_regressed(&line, comparison, regression);
        nl_add_regression(&line, comparison, regression);
        nl_warn("regression: %s", nl_string_text(&line));
    }
    free(line.items);
    return comparison->regressions.count ? NL_REGRESSED : NL_DONE;
}

static nl_outcome compare(nl_study *study, const nl_outputs *outputs, const nl_request *request, bool for_data,
                          nl_error *error)
{
    nl_comparison comparison = {0};
    nl_gate gate = for_data ? (nl_gate){.percent = -1} : gate_of(request);
    bool is_compared =
        nl_study_align(study) && nl_compare(&comparison, study, request->filter, gate) && nl_judge(&comparison);
    nl_outcome outcome = NL_FAILED;
    if (!is_compared) {
        nl_fail_memory(error);
    } else if (check_filter(&comparison, request, error) && check_hidden_paths(&comparison, error) &&
               check_common_paths(&comparison, error) &&
               nl_check_weights(outputs, study->runs.items[0].profile, request, error)) {
        nl_view view = nl_view_of_study(study, request);
        view.comparison = &comparison;
        if (!for_data)
            warn_of_unfinished_runs(study, outputs);
        outcome = nl_deliver(outputs, view, error) ? say_regressions(&comparison) : NL_FAILED;
    }
    nl_comparison_free(&comparison);
    return outcome;
}

nl_outcome nl_deliver_comparison(nl_study *study, nl_outputs *outputs, const nl_request *request, nl_error *error)
{
    return nl_deliver_in_own_terms(compare, study, outputs, request, error);
}

nl_outcome nl_deliver_pair(nl_profile *old, nl_profile *new, const nl_request *request, nl_error *error)
{
    const char *name = request->words[0];
    nl_study study = {0};
    nl_outputs outputs = {0};
    bool done = nl_add_run_to(&study, old, name, NL_OLD, request, error);
    done &= nl_add_run_to(&study, new, name, NL_NEW, request, error);
    done = done && nl_plan_outputs(&outputs, request, NL_COMPARISON, "-", error);
    nl_outcome outcome = done ? nl_deliver_comparison(&study, &outputs, request, error) : NL_FAILED;
    nl_outputs_free(&outputs);
    nl_study_free(&study);
    return outcome;
}
