#include "cli/files.h"
#include "cli/selection.h"
#include "cli/verbs.h"
#include "viewers/formats/formats.h"
#include "viewers/view/order.h"

static bool check_weights(const nl_outputs *outputs, const nl_view *view, nl_error *error)
{
    uint32_t metric = nl_view_metric(view);
    if (metric == NL_NONE || !view->profile->metrics.items[metric].is_gauge)
        return true;
    NL_EACH (const nl_output, output, outputs->items, outputs->count)
        if (output->viewer->write == nl_write_folded)
            return nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                           "%.400s is a gauge, which does not add up, so it cannot weigh the stacks of %.400s",
                           view->metric, output->name);
    return true;
}

nl_outcome nl_verb_convert(const nl_request *request, nl_error *error)
{
    nl_outputs outputs;
    nl_view view;
    nl_profile *profile =
        nl_plan_outputs(&outputs, request, NULL, error) ? nl_read_selection(request, &view, error) : NULL;
    bool done = profile && check_weights(&outputs, &view, error) && nl_deliver(&outputs, view, error);
    nestlog_profile_free(profile);
    nl_outputs_free(&outputs);
    return done ? NL_DONE : NL_FAILED;
}
