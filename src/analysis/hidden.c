#include "analysis/hidden.h"

#include <string.h>

#include "profile/query.h"
#include "tables/metadata.h"

nl_hiding nl_hiding_of(const nl_profile *profile)
{
    nl_hiding hiding = {0};
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        hiding.has_other |= nl_node_kind(profile, node) == NL_OTHER;
    const nl_metadata *source = nl_metadata_find(profile, NL_META_SOURCE, -1);
    if (source && strcmp(nl_text_of(profile, source->detail), NL_THRESHOLDED_SOURCE) == 0)
        hiding.unlisted_ns = profile->about.threshold / 100 * nl_profile_run_ns(profile);
    return hiding;
}

nl_presence *nl_find_hidden(const nl_profile *shape, const nl_profile *profile, const uint32_t *places,
                            nl_hiding hiding)
{
    nl_presence *paths = nl_zeroed(shape->nodes.count, sizeof *paths);
    if (!paths)
        return NULL;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        paths[places[i]].is_there = true;
        paths[places[i]].most_hidden_ns += hiding.unlisted_ns;
        /* An `other` may have been rounded to no time, and still says that something is hidden. */
        if (i && hiding.has_other && nl_node_kind(profile, node) == NL_OTHER)
            paths[places[node->parent]].most_hidden_ns += NL_MAX(nl_node_elapsed_ns(profile, node), 1);
    }
    for (uint32_t i = 1; i < shape->nodes.count; i++) {
        double most_ns = paths[shape->nodes.items[i].parent].most_hidden_ns;
        if (!paths[i].is_there)
            paths[i] = (nl_presence){.is_hidden = most_ns > 0, .most_hidden_ns = most_ns};
    }
    return paths;
}
