#include <string.h>

#include "analysis/comparison.h"
#include "cli/files.h"
#include "cli/runs.h"

static bool check_arguments(const nl_request *request, nl_error *error)
{
    if (!request->baselines.count && request->word_count != 2)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "too %s arguments; give OLD NEW, or --baseline OLD... NEW",
                       request->word_count < 2 ? "few" : "many");
    if (request->baselines.count && request->has_word_before_baselines && request->word_count > 1)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "it is not clear which run is new; give --baseline OLD... NEW");
    const char *new = request->words[request->word_count - 1];
    if (request->baselines.count && nl_count_inputs_at(new, request) > 1)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%.400s is both the new run and a baseline", new);
    if (request->fail_above < 0 && request->min_change.amount > 0)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--min-change is for the gate; add --fail-above PERCENT");
    return true;
}

static bool check_unit_of_change(const nl_study *study, const nl_request *request, nl_error *error)
{
    const nl_profile *owner;
    const nl_metric *metric = nl_study_metric(study, &owner);
    bool compares_time = !study->metric || (metric && strcmp(nl_text_of(owner, metric->unit), "ns") == 0);
    return request->min_change.amount == 0 || request->min_change.is_time == compares_time ||
           nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--min-change needs %s",
                   compares_time ? "a time in ns, us, ms or s, such as 50ms" : "a plain number, in the metric's unit");
}

static bool add_file(nl_study *study, const char *path, int side, const nl_request *request, nl_error *error)
{
    return nl_add_run_to(study, nl_read_argument(path, request, NULL, error), path, (uint64_t)side, request, error);
}

/* All files but the last are old, so that a shell's pattern can follow one --baseline. */
static bool read_runs(nl_study *study, const nl_request *request, nl_error *error)
{
    for (uint32_t i = 0; i < request->baselines.count; i++)
        if (!add_file(study, request->baselines.items[i], NL_OLD, request, error))
            return false;
    for (char **word = request->words; *word; word++)
        if (!add_file(study, *word, word[1] ? NL_OLD : NL_NEW, request, error))
            return false;
    return true;
}

nl_outcome nl_verb_diff(const nl_request *request, nl_error *error)
{
    nl_outputs outputs = {0};
    nl_study study = {.metric = request->metric};
    bool is_read = check_arguments(request, error) && nl_plan_outputs(&outputs, request, NL_COMPARISON, "-", error) &&
                   read_runs(&study, request, error) && check_unit_of_change(&study, request, error);
    nl_outcome outcome = is_read ? nl_deliver_comparison(&study, &outputs, request, error) : NL_FAILED;
    nl_study_free(&study);
    nl_outputs_free(&outputs);
    return outcome;
}
