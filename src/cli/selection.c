#include "cli/selection.h"

#include <stdlib.h>

#include "base/text.h"
#include "cli/files.h"
#include "profile/one_rank.h"
#include "profile/path.h"
#include "profile/prune.h"
#include "profile/query.h"

/* Puts the narrower profile in the place of the wider. */
static bool replace(nl_profile **profile, nl_profile *narrower, nl_error *error)
{
    nestlog_profile_free(*profile);
    *profile = narrower;
    return narrower || nl_fail_memory(error);
}

static bool select_rank(nl_profile **profile, const nl_request *request, nl_error *error)
{
    const nl_about *about = &(*profile)->about;
    nl_ranks covered = nl_ranks_of(*profile, about->ranks), kept = nl_ranks_of(*profile, about->detail_ranks);
    bool is_covered = nl_ranks_has(covered, request->rank);
    if (request->rank < 0 || (is_covered && about->rank_count == 1))
        return true;
    if (nl_ranks_has(kept, request->rank))
        return replace(profile, nl_one_rank(*profile, request->rank), error);
    nl_string others = {0};
    if (about->ranks_unknown || (is_covered && !kept.run_count))
        nl_string_add(&others, "no single rank");
    else
        nl_ranks_describe(&others, is_covered ? kept : covered);
    nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%.400s has no values for rank %d; it has those of %s", request->words[0],
            request->rank, nl_string_text(&others));
    free(others.items);
    return false;
}

static bool check_metric(const nl_profile *profile, const nl_request *request, nl_error *error)
{
    if (!request->metric || nl_profile_find_metric(profile, request->metric) != NL_NONE)
        return true;
    nl_string known = {0};
    NL_EACH (const nl_metric, metric, profile->metrics.items, profile->metrics.count)
        nl_string_format(&known, "%s%s", known.count ? ", " : "", nl_text_of(profile, metric->path));
    nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%.300s has no metric \"%.200s\"; it has %s", request->words[0],
            request->metric, known.count ? known.items : "none");
    free(known.items);
    return false;
}

static bool select_paths(nl_profile **profile, const nl_request *request, nl_error *error)
{
    const nl_profile *whole = *profile;
    const char *filter = request->flat ? NULL : request->filter; /* the flat table picks its own rows */
    nl_selection selection = {.root = request->subtree ? nl_path_find(whole, request->subtree) : 0,
                              .levels = (uint32_t)(request->depth + 1)};
    if (selection.root == NL_NONE)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                       "%.300s has no path \"%.400s\"; give it from the top, or try --filter", request->words[0],
                       request->subtree);
    if (!selection.root && !selection.levels && !filter)
        return true;
    bool *matches = nl_zeroed(whole->names.count, sizeof *matches);
    for (uint32_t i = 0; filter && matches && i < whole->names.count; i++)
        matches[i] = nl_text_matches(nl_text_of(whole, whole->names.items[i].text), filter);
    selection.matches = filter ? matches : NULL;
    bool done = replace(profile, matches ? nl_prune(whole, selection) : NULL, error);
    free(matches);
    return done;
}

static bool check_filter(const nl_profile *profile, const nl_request *request, nl_error *error)
{
    bool any_matches = !request->filter;
    for (uint32_t i = 0; !any_matches && i < profile->names.count; i++)
        any_matches = nl_text_matches(nl_text_of(profile, profile->names.items[i].text), request->filter);
    return any_matches || nl_fail(error, NESTLOG_ERROR_ARGUMENT, "no name in %.400s matches \"%.400s\"",
                                  request->words[0], request->filter);
}

nl_profile *nl_load_selection(const nl_request *request, nl_view *view, nl_error *error)
{
    if (request->sort == NL_BY_METRIC && !request->metric) {
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "--sort metric needs --metric, to say which");
        return NULL;
    }
    nl_profile *profile = nl_load(request->words[0], request, error);
    if (!profile || !check_metric(profile, request, error) || !check_filter(profile, request, error) ||
        !select_rank(&profile, request, error) || !select_paths(&profile, request, error)) {
        nestlog_profile_free(profile);
        return NULL;
    }
    if (request->threshold >= 0)
        profile->about.threshold = request->threshold;
    *view = (nl_view){.profile = profile,
                      .metric = request->metric,
                      .filter = request->filter,
                      .callee = request->callers,
                      .sort = request->sort,
                      .levels = (uint32_t)(request->depth + 1),
                      .is_partial = request->depth >= 0 || request->filter,
                      .sums_ranks = request->sum};
    return profile;
}
