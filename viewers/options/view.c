#include "viewers/options/view.h"

#include <math.h>

#include "profile/query.h"
#include "tables/amounts.h"
#include "transform/regroup.h"

uint32_t nl_view_metric(const nl_view *view)
{
    return view->metric ? nl_profile_find_metric(view->profile, view->metric) : NL_NONE;
}

nl_selection nl_view_threshold(const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_selection selection = {.threshold_ns = nl_threshold_ns(profile, profile->about.threshold),
                              .metric = nl_view_metric(view)};
    if (selection.metric != NL_NONE && !profile->metrics.items[selection.metric].is_gauge)
        selection.least_amount =
            profile->about.threshold / 100 * fabs(nl_node_metric(profile, profile->nodes.items, selection.metric));
    return selection;
}

bool nl_write_above_threshold(FILE *file, const nl_view *view, nl_write *write)
{
    const nl_profile *profile = view->profile;
    nl_selection selection = nl_view_threshold(view);
    bool hides_any = false;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        hides_any |= nl_node_slowest_ns(profile, node) < selection.threshold_ns;
    if (!hides_any)
        return write(file, view);
    return nl_write_selection(file, view, selection, write);
}

/* Takes over the profile, which is NULL if memory ran out. */
static bool write_other_profile(FILE *file, nl_view view, nl_profile *profile, nl_write *write)
{
    view.profile = profile;
    bool done = profile && write(file, &view);
    nestlog_profile_free(profile);
    return done;
}

bool nl_write_selection(FILE *file, const nl_view *view, nl_selection selection, nl_write *write)
{
    return write_other_profile(file, *view, nl_prune(view->profile, selection), write);
}

nl_own_code nl_view_own_code(const nl_view *view)
{
    return view->all_frames ? (nl_own_code){.profile = view->profile} : nl_own_code_of(view->profile);
}

bool nl_write_own_code(FILE *file, const nl_view *view, nl_write *write)
{
    if (view->all_frames || !nl_has_runtime_insides(view->profile))
        return write(file, view);
    return write_other_profile(file, *view, nl_without_runtime_insides(view->profile, NULL), write);
}

void nl_flush(FILE *file, nl_string *string)
{
    fwrite(nl_string_text(string), 1, string->count, file);
    nl_string_cut(string, 0);
}
