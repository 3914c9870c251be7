#include "cli/selection.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/study.h"
#include "cli/subtree.h"
#include "profile/filter.h"
#include "profile/path.h"
#include "profile/query.h"
#include "transform/one_rank.h"
#include "transform/prune.h"

static bool select_rank(nl_profile **profile, const char *name, const nl_request *request, nl_error *error)
{
    const nl_about *about = &(*profile)->about;
    nl_ranks covered = nl_ranks_of(*profile, about->ranks), detailed = nl_ranks_of(*profile, about->detail_ranks);
    bool is_covered = nl_ranks_has(covered, request->rank);
    if (request->rank < 0 || (is_covered && about->rank_count == 1 && !about->ranks_unknown))
        return true;
    if (nl_ranks_has(detailed, request->rank))
        return nl_replace_profile(profile, nl_one_rank(*profile, request->rank), error);
    nl_string others = {0};
    if (about->ranks_unknown || (is_covered && !detailed.range_count))
        nl_string_add(&others, "no single rank");
    else
        nl_ranks_describe(&others, is_covered ? detailed : covered);
    nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%.400s has no values for rank %d; it has those of %s", name, request->rank,
            nl_string_text(&others));
    free(others.items);
    return false;
}

/* A function has none by its nature. */
static bool check_calls(const nl_profile *profile, const char *name, nl_error *error)
{
    bool are_exact = !(profile->nodes.items[0].unknown & NL_UNKNOWN_CALLS);
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        are_exact &= !(node->unknown & NL_UNKNOWN_EXACT_CALLS);
    return are_exact || nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%.400s does not hold exact calls", name);
}

static bool check_metric(const nl_profile *profile, const char *name, const nl_request *request, nl_company company,
                         nl_error *error)
{
    if (!request->metric || nl_profile_find_metric(profile, request->metric) != NL_NONE)
        return true;
    if (company == NL_ONE_OF_SEVERAL && strcmp(request->metric, NL_CALLS_AS_METRIC) == 0)
        return check_calls(profile, name, error);
    nl_string known = {0};
    NL_EACH (const nl_metric, metric, profile->metrics.items, profile->metrics.count)
        nl_string_format(&known, "%s%s", known.count ? ", " : "", nl_text_of(profile, metric->path));
    nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%.300s has no metric \"%.200s\"; it has %s", name, request->metric,
            known.count ? known.items : "none");
    free(known.items);
    return false;
}

static bool replace_with_paths(nl_profile **profile, nl_selection selection, nl_error *error)
{
    return (!selection.root && !selection.levels && !selection.matches) ||
           nl_replace_profile(profile, nl_prune(*profile, selection), error);
}

/* A name may be in the file and yet not in the part of it that was asked for. */
static bool check_filter(const nl_profile *profile, uint32_t root, const bool *matches, const char *name,
                         const nl_request *request, nl_error *error)
{
    for (uint32_t i = root; i <= root + profile->nodes.items[root].descendants; i++)
        if (matches[i])
            return true;
    return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "no name in %s%.400s matches \"%.400s\"",
                   root || request->rank >= 0 ? NL_SELECTED_PART : "", name, request->filter);
}

static bool select_paths(nl_profile **profile, const char *name, const nl_request *request, nl_company company,
                         nl_error *error)
{
    const nl_profile *whole = *profile;
    nl_selection selection = {.root = request->subtree ? nl_find_subtree(whole, request->subtree, name, error) : 0,
                              .levels = (uint32_t)(request->depth + 1)};
    if (selection.root == NL_NONE)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                       "%.300s has no path \"%.400s\"%s; --filter finds a part of a name", name, request->subtree,
                       request->rank >= 0 ? " on that rank" : "");
    if (!request->filter)
        return replace_with_paths(profile, selection, error);
    bool *matches = nl_path_matches(whole, request->filter);
    if (!matches)
        return nl_fail_memory(error);
    selection.matches = request->flat ? NULL : matches; /* the flat table picks its own rows */
    bool done = (company == NL_ONE_OF_SEVERAL || check_filter(whole, selection.root, matches, name, request, error)) &&
                replace_with_paths(profile, selection, error);
    free(matches);
    return done;
}

nl_profile *nl_select(nl_profile *profile, const char *name, const nl_request *request, nl_company company,
                      nl_error *error)
{
    if (!profile || !check_metric(profile, name, request, company, error) ||
        !select_rank(&profile, name, request, error) || !select_paths(&profile, name, request, company, error)) {
        nestlog_profile_free(profile);
        return NULL;
    }
    if (request->threshold >= 0)
        profile->about.threshold = request->threshold;
    return profile;
}

/* Whether all that was asked for by name lies inside a runtime, where it would be hidden. */
static bool asks_for_insides(const nl_profile *profile, const nl_request *request)
{
    if (request->subtree && nl_is_runtime(profile, profile->nodes.items))
        return true;
    bool *matches = request->filter ? nl_path_matches(profile, request->filter) : NULL;
    bool has_any = false, are_all_inside = true;
    for (uint32_t i = 0; (matches || request->callers) && i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        if (request->callers ? !nl_name_is_typed_as(profile, node->name, request->callers) : !matches[i])
            continue;
        has_any = true;
        are_all_inside &= nl_is_inside_runtime(profile, node);
    }
    free(matches);
    return has_any && are_all_inside;
}

nl_view nl_view_of(const nl_profile *profile, const nl_request *request)
{
    return (nl_view){.profile = profile,
                     .metric = request->metric,
                     .filter = request->filter,
                     .callee = request->callers,
                     .source_folder = request->source,
                     .all_frames = request->all_frames || asks_for_insides(profile, request),
                     .sort = request->sort,
                     .levels = (uint32_t)(request->depth + 1),
                     .is_partial = request->depth >= 0 || request->filter,
                     .sums_ranks = request->sum};
}
