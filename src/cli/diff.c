#include "analysis/diff.h"

#include <stdlib.h>

#include "cli/files.h"
#include "cli/verbs.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/words/units.h"

#define DEFAULT_LEAST_PERCENT 1

static bool check_formats(const nl_outputs *outputs, nl_error *error)
{
    NL_EACH (const nl_output, output, outputs->items, outputs->count) {
        if (output->viewer->write_diff)
            continue;
        nl_string formats = {0};
        nl_viewers_list(&formats, true);
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "cannot write a comparison as %s; use one of %s", output->viewer->name,
                nl_string_text(&formats));
        free(formats.items);
        return false;
    }
    return true;
}

static bool compare(nl_diff *diff, const nl_request *request, nl_error *error)
{
    nl_profile *old = nl_read_argument(request->words[0], request, error);
    nl_profile *new = old ? nl_read_argument(request->words[1], request, error) : NULL;
    bool done = new && (nl_diff_make(diff, old, new) || nl_fail_memory(error));
    if (done && request->threshold >= 0)
        diff->new->about.threshold = request->threshold;
    nestlog_profile_free(old);
    nestlog_profile_free(new);
    return done;
}

static nl_outcome judge(const nl_diff *diff, const nl_request *request)
{
    double least_percent = request->ignore_below < 0 ? DEFAULT_LEAST_PERCENT : request->ignore_below;
    uint32_t worst = request->fail_above < 0 ? NL_NONE : nl_diff_regression(diff, request->fail_above, least_percent);
    if (worst == NL_NONE)
        return NL_DONE;
    nl_string line = {0};
    nl_path_describe_within(&line, diff->new, worst, 400);
    nl_string_add(&line, " went from ");
    nl_add_time(&line, nl_node_mean(diff->old, &diff->old->nodes.items[worst], NL_THREAD_TIME));
    nl_string_add(&line, " to ");
    nl_add_duration(&line, nl_node_mean(diff->new, &diff->new->nodes.items[worst], NL_THREAD_TIME));
    nl_say("regression: %s, up by more than %g%%", nl_string_text(&line), request->fail_above);
    free(line.items);
    return NL_REGRESSED;
}

nl_outcome nl_verb_diff(const nl_request *request, nl_error *error)
{
    nl_outputs outputs;
    nl_diff diff = {0};
    bool done = nl_plan_outputs(&outputs, request, "-", error) && check_formats(&outputs, error) &&
                compare(&diff, request, error);
    nl_view view = {.profile = diff.new, .baseline = diff.old, .run_names = {request->words[0], request->words[1]}};
    nl_outcome outcome = done && nl_deliver(&outputs, view, error) ? judge(&diff, request) : NL_FAILED;
    nl_diff_free(&diff);
    nl_outputs_free(&outputs);
    return outcome;
}
