#include "viewers/options/view.h"

#include "profile/query.h"

bool nl_write_above_threshold(FILE *file, const nl_view *view, nl_write *write)
{
    const nl_profile *profile = view->profile;
    nl_selection selection = {.threshold_ns = nl_threshold_ns(profile, profile->about.threshold)};
    bool hides_any = false;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        hides_any |= nl_node_slowest_ns(profile, node) < selection.threshold_ns;
    if (!hides_any)
        return write(file, view);
    return nl_write_selection(file, view, selection, write);
}

bool nl_write_selection(FILE *file, const nl_view *view, nl_selection selection, nl_write *write)
{
    nl_profile *pruned = nl_prune(view->profile, selection);
    nl_view shown = *view;
    shown.profile = pruned;
    bool done = pruned && write(file, &shown);
    nestlog_profile_free(pruned);
    return done;
}

void nl_flush(FILE *file, nl_string *string)
{
    fwrite(nl_string_text(string), 1, string->count, file);
    nl_string_cut(string, 0);
}
