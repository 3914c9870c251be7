#include "viewers/words/caveats.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/query.h"
#include "viewers/words/warnings.h"

static bool has_hidden_paths(const nl_profile *profile)
{
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        if (node->rank_count && nl_node_kind(profile, node) == NL_OTHER)
            return true;
    return false;
}

static void add_warnings(nl_string *lines, const char *side, const nl_profile *profile)
{
    nl_string warnings = {0};
    nl_warnings(&warnings, profile);
    for (char *rest = warnings.count ? warnings.items : NULL; rest && *rest;)
        nl_string_format(lines, "In the %s run, %s.\n", side, strsep(&rest, "\n"));
    lines->failed |= warnings.failed;
    free(warnings.items);
}

static const char *source_of(const nl_profile *profile)
{
    const nl_fact *source = nl_profile_fact(profile, NL_FACT_SOURCE, -1);
    return source ? nl_text_of(profile, source->subject) : "";
}

static void add_source(nl_string *lines, const char *opening, const char *source)
{
    if (!*source)
        return;
    nl_string_format(lines, "%s read from ", opening);
    nl_text_show(lines, source, 200);
    nl_string_add(lines, ".\n");
}

static void add_side(nl_string *lines, const char *side, const nl_profile *profile)
{
    if (has_hidden_paths(profile))
        nl_string_format(lines, "The %s run sums some paths as (other), so they seem to be missing from it.\n", side);
    add_warnings(lines, side, profile);
}

void nl_add_caveats(nl_string *lines, const nl_profile *old, const nl_profile *new)
{
    if (strcmp(source_of(old), source_of(new)) == 0) {
        add_source(lines, "Both runs were", source_of(old));
    } else {
        add_source(lines, "The old run was", source_of(old));
        add_source(lines, "The new run was", source_of(new));
    }
    add_side(lines, "old", old);
    add_side(lines, "new", new);
    bool lacks_ranks = old->about.missing_ranks.count || new->about.missing_ranks.count;
    if (lacks_ranks && !nl_ranks_equal(nl_ranks_of(old, old->about.ranks), nl_ranks_of(new, new->about.ranks)))
        nl_string_add(lines, "The means are over different ranks, so a change may be only that some are missing.\n");
}
