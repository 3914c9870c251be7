#include "cli/files.h"
#include "cli/runs.h"
#include "cli/selection.h"

static bool convert(nl_profile *profile, const nl_outputs *outputs, const nl_request *request, nl_error *error)
{
    profile = nl_select(profile, request->words[0], request, NL_ALONE, error);
    bool done = profile && nl_check_weights(outputs, profile, request, error) &&
                nl_deliver(outputs, nl_view_of(profile, request), error);
    nestlog_profile_free(profile);
    return done;
}

nl_outcome nl_verb_convert(const nl_request *request, nl_error *error)
{
    nl_outputs outputs;
    nl_profile *old = NULL, *profile = NULL;
    if (nl_plan_outputs(&outputs, request, NL_PROFILE, NULL, error))
        profile = nl_read_argument(request->words[0], request, &old, error);
    bool done =
        old ? nl_deliver_pair(old, profile, request, error) == NL_DONE : convert(profile, &outputs, request, error);
    nl_outputs_free(&outputs);
    return done ? NL_DONE : NL_FAILED;
}
