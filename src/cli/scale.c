#include "analysis/scaling.h"
#include "cli/files.h"
#include "cli/own_runs.h"
#include "cli/runs.h"

static bool read_runs(nl_study *study, const nl_request *request, nl_error *error)
{
    for (char **word = request->words; *word; word++) {
        if (!nl_add_run_to(study, nl_read_argument(*word, request, NULL, error), *word, 0, request, error))
            return false;
        if (study->runs.items[study->runs.count - 1].profile->about.ranks_unknown)
            return nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                           "%.400s does not say how many ranks it had; give the run's XML", *word);
    }
    return true;
}

static nl_outcome deliver_scaling(nl_study *study, const nl_outputs *outputs, const nl_request *request, bool for_data,
                                  nl_error *error)
{
    (void)for_data;
    nl_scaling scaling = {0};
    bool done = nl_scaling_make(&scaling, study, request->weak) || nl_fail_memory(error);
    if (done) {
        nl_view view = nl_view_of_study(study, request);
        view.scaling = &scaling;
        done = nl_deliver(outputs, view, error);
    }
    nl_scaling_free(&scaling);
    return done ? NL_DONE : NL_FAILED;
}

nl_outcome nl_verb_scale(const nl_request *request, nl_error *error)
{
    nl_outputs outputs;
    nl_study study = {.metric = request->metric};
    bool is_read = nl_plan_outputs(&outputs, request, NL_SCALING, "-", error) && read_runs(&study, request, error);
    nl_outcome outcome =
        is_read ? nl_deliver_in_own_terms(deliver_scaling, &study, &outputs, request, error) : NL_FAILED;
    nl_study_free(&study);
    nl_outputs_free(&outputs);
    return outcome;
}
