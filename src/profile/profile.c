#include "profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/classify.h"

/* These words are part of the XML format. */
const char *const nl_unknown_words[] = {"calls",   "exact-calls", "call-times", "extremes", "spread",  "ranks",
                                        "threads", "mpi",         "loops",      "kind",     "metrics", "min-rank"};
nl_profile *nl_profile_new(void)
{
    nl_profile *profile = calloc(1, sizeof *profile);
    if (!profile)
        return NULL;
    profile->about.threshold = NL_DEFAULT_THRESHOLD;
    nl_string_add_char(&profile->text, '\0');
    return nl_profile_checked(profile);
}

void nestlog_profile_free(nl_profile *profile)
{
    if (!profile)
        return;
#define FREE(type, array) free(profile->array.items);
    NL_PROFILE_ARRAYS(FREE)
    free(profile);
}

bool nl_profile_has_failed(const nl_profile *profile)
{
#define OR_FAILED(type, array) || profile->array.failed
    return false NL_PROFILE_ARRAYS(OR_FAILED);
}

nl_profile *nl_profile_checked(nl_profile *profile)
{
    if (!profile || nl_profile_has_failed(profile)) {
        nestlog_profile_free(profile);
        return NULL;
    }
    return profile;
}

bool nl_replace_profile(nl_profile **profile, nl_profile *successor, nl_error *error)
{
    nestlog_profile_free(*profile);
    *profile = successor;
    return successor || nl_fail_memory(error);
}

nl_text nl_profile_add_text(nl_profile *profile, const char *text)
{
    if (!*text)
        return 0;
    nl_text start = profile->text.count;
    nl_string_add_bytes(&profile->text, text, strlen(text) + 1);
    return profile->text.count > start ? start : 0;
}

nl_name nl_profile_make_name(nl_profile *profile, nl_kind kind, const char *text, const char *category)
{
    nl_name name = {.kind = kind, .meaning = nl_classify(kind, text, category)};
    name.text = nl_profile_add_text(profile, text);
    name.category = nl_profile_add_text(profile, category);
    return name;
}

void nl_profile_add_metric(nl_profile *profile, bool is_gauge, const char *path, const char *unit, const char *label,
                           const char *description)
{
    nl_metric metric = {.is_gauge = is_gauge,
                        .has_rate = !is_gauge && !nl_text_starts(path, "heap/at_") && strcmp(path, "heap/growth") != 0};
    metric.path = nl_profile_add_text(profile, path);
    metric.unit = nl_profile_add_text(profile, unit);
    metric.label = nl_profile_add_text(profile, label);
    metric.description = nl_profile_add_text(profile, description);
    NL_APPEND(&profile->metrics, metric);
}

void nl_profile_set_missing(nl_profile *profile, nl_ranks a, nl_ranks b)
{
    nl_ranges either = {0}, uncovered = {0};
    nl_span set = nl_ranks_union(&either, a, b);
    if (set.count)
        set = nl_ranks_without(&uncovered, nl_ranks_in(&either, set), nl_ranks_of(profile, profile->about.ranks));
    profile->about.missing_ranks = nl_ranks_copy(&profile->ranges, nl_ranks_in(&uncovered, set));
    profile->ranges.failed |= either.failed || uncovered.failed;
    free(either.items);
    free(uncovered.items);
}

void nl_profile_link(nl_profile *profile)
{
    nl_node *nodes = profile->nodes.items;
    uint32_t count = profile->nodes.count, innermost = NL_NONE;
    for (uint32_t i = 0; i <= count; i++) {
        uint32_t depth = i < count ? nodes[i].depth : 0;
        for (; innermost != NL_NONE && nodes[innermost].depth >= depth; innermost = nodes[innermost].parent)
            nodes[innermost].descendants = i - innermost - 1;
        if (i < count)
            nodes[i].parent = innermost;
        innermost = i;
    }
}

nl_activity nl_node_activity(const nl_profile *profile, uint32_t index)
{
    nl_activity activity = NL_COMPUTE;
    for (; index != NL_NONE && activity == NL_COMPUTE; index = profile->nodes.items[index].parent)
        activity = nl_node_meaning(profile, &profile->nodes.items[index]).activity;
    return activity;
}
