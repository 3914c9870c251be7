#include "cli/files.h"
#include "cli/verbs.h"
#include "readers/spool/spool_folder.h"

nl_outcome nl_verb_recover(const nl_request *request, nl_error *error)
{
    nl_outputs outputs;
    nl_recovery recovery = {0};
    bool is_read = nl_plan_outputs(&outputs, request, NL_PROFILE, "-", error) &&
                   nl_read_spool(&recovery, request->words[0], (nl_spool_options){.job = request->job}, error);
    nl_warn_lines(&recovery.notes);
    bool done = is_read &&
                nl_deliver(&outputs, (nl_view){.profile = recovery.profile, .source_folder = request->source}, error);
    nl_recovery_free(&recovery);
    nl_outputs_free(&outputs);
    return done ? NL_DONE : NL_FAILED;
}
