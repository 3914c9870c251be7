#include "cli/files.h"
#include "cli/runs.h"
#include "cli/selection.h"
#include "profile/path.h"
#include "viewers/options/brief.h"
#include "viewers/terminal/text.h"

static bool write_flat(FILE *file, const nl_view *view)
{
    return nl_write_own_code(file, view, nl_write_flat);
}

static bool write_callers(FILE *file, const nl_view *view)
{
    return nl_write_own_code(file, view, nl_write_callers);
}

static bool write_loops(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    bool may_have_some = false;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        may_have_some |= (node->unknown & NL_UNKNOWN_LOOPS) != 0;
    if (!profile->loops.count)
        fputs(may_have_some
                  ? "\nIts loops are unknown: they are not kept by rank, for hidden paths, or by other tools.\n"
                  : "\nIt has no loops; nestlog_iteration marks one.\n",
              file);
    return nl_write_loops(file, view);
}

static bool write_metrics(FILE *file, const nl_view *view)
{
    if (!view->profile->amounts.count)
        fputs("\nIt has no metrics; NESTLOG_METRICS and nestlog_add record them.\n", file);
    return nl_write_metrics(file, view);
}

static bool check_callee(const nl_profile *profile, const nl_request *request, nl_error *error)
{
    bool is_there = !request->callers;
    for (uint32_t i = 0; !is_there && i < profile->nodes.count; i++)
        is_there = nl_name_is_typed_as(profile, profile->nodes.items[i].name, request->callers);
    bool is_part = request->rank >= 0 || request->subtree || request->depth >= 0 || request->filter;
    return is_there ||
           nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%s%.400s has nothing named \"%.400s\"; --flat lists the names",
                   is_part ? NL_SELECTED_PART : "", request->words[0], request->callers);
}

static bool asks_for_parts(const nl_request *request)
{
    return request->flat || request->callers || request->loops || request->metrics || request->findings ||
           request->timeline || request->waiting || request->steps || request->messages || request->files ||
           request->memory || request->lines || request->libraries;
}

static bool print_parts(const nl_request *request, nl_view view, nl_error *error)
{
    if (!asks_for_parts(request)) {
        bool chooses_rows = request->threshold >= 0 || view.is_partial || view.metric || view.sort;
        view.most_rows = chooses_rows ? 0 : nl_brief_rows(view.profile);
        return nl_print(nl_write_text, view, error);
    }
    view.most_rows = request->threshold >= 0 ? 0 : nl_brief_rows(view.profile);
    nl_write *const parts[] = {nl_write_heading,
                               request->findings ? nl_write_positions : NULL,
                               request->flat ? write_flat : NULL,
                               request->callers ? write_callers : NULL,
                               request->loops ? write_loops : NULL,
                               request->metrics ? write_metrics : NULL,
                               request->timeline ? nl_write_timeline : NULL,
                               request->waiting ? nl_write_waiting : NULL,
                               request->steps ? nl_write_steps : NULL,
                               request->messages ? nl_write_messages : NULL,
                               request->files ? nl_write_files : NULL,
                               request->memory ? nl_write_memory : NULL,
                               request->libraries ? nl_write_libraries : NULL,
                               request->lines ? nl_write_lines : NULL,
                               request->findings ? nl_write_findings : NULL,
                               nl_write_warnings};
    for (size_t i = 0; i < NL_COUNT(parts); i++)
        if (parts[i] && !nl_print(parts[i], view, error))
            return false;
    return true;
}

nl_outcome nl_verb_show(const nl_request *request, nl_error *error)
{
    nl_profile *old = NULL;
    nl_profile *profile = nl_read_argument(request->words[0], request, asks_for_parts(request) ? NULL : &old, error);
    if (old)
        return nl_deliver_pair(old, profile, request, error);
    profile = nl_select(profile, request->words[0], request, NL_ALONE, error);
    bool done =
        profile && check_callee(profile, request, error) && print_parts(request, nl_view_of(profile, request), error);
    nestlog_profile_free(profile);
    return done ? NL_DONE : NL_FAILED;
}
