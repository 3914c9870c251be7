#include "profile/filter.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static void match_names(bool *of_name, const nl_profile *profile, const char *pattern)
{
    for (uint32_t i = 0; i < profile->names.count; i++)
        of_name[i] = nl_text_matches(nl_text_of(profile, profile->names.items[i].text), pattern);
}

/* Each part moves the matches one level down. */
static void match_parts(bool *matches, bool *of_name, const nl_profile *profile, char *parts)
{
    const nl_node *nodes = profile->nodes.items;
    bool is_first = true;
    for (const char *part; (part = strsep(&parts, "/"));) {
        if (!*part)
            continue;
        match_names(of_name, profile, part);
        for (uint32_t i = profile->nodes.count; i--;)
            matches[i] = of_name[nodes[i].name] && (is_first || (i && matches[nodes[i].parent]));
        is_first = false;
    }
}

bool *nl_path_matches(const nl_profile *profile, const char *pattern)
{
    bool *matches = nl_zeroed(profile->nodes.count, sizeof *matches);
    bool *of_name = nl_zeroed(profile->names.count, sizeof *of_name);
    char *parts = strdup(pattern);
    if (matches && of_name && parts) {
        match_parts(matches, of_name, profile, parts);
        match_names(of_name, profile, pattern);
        for (uint32_t i = 0; i < profile->nodes.count; i++)
            matches[i] |= of_name[profile->nodes.items[i].name];
    } else {
        free(matches);
        matches = NULL;
    }
    free(of_name);
    free(parts);
    return matches;
}
