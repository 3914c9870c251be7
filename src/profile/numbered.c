#include "profile/numbered.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/lookup.h"

enum { FEWEST_MEMBERS = 32 };

typedef struct {
    uint64_t pattern; /* its hash */
    uint32_t parent, node;
} candidate;

typedef NL_ARRAY(candidate) candidates;

void nl_add_name_pattern(nl_string *string, const nl_profile *profile, uint32_t member)
{
    for (const char *at = nl_node_name(profile, &profile->nodes.items[member]); *at; at++) {
        if (!isdigit((unsigned char)*at))
            nl_string_add_char(string, *at);
        else if (!isdigit((unsigned char)at[1]))
            nl_string_add_char(string, '#');
    }
}

static candidates find_candidates(const nl_profile *profile)
{
    candidates all = {0};
    nl_string pattern = {0};
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        nl_kind kind = nl_node_kind(profile, node);
        if (node->rank_count != 1 || (kind != NL_EVENT && kind != NL_STAGE))
            continue;
        nl_string_cut(&pattern, 0);
        nl_add_name_pattern(&pattern, profile, i);
        uint64_t hash = nl_hash_bytes(NL_HASH_START, pattern.items, pattern.count);
        NL_APPEND(&all, ((candidate){.pattern = hash, .parent = node->parent, .node = i}));
    }
    all.failed |= pattern.failed;
    free(pattern.items);
    return all;
}

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->parent != b->parent)
        return NL_COMPARE(a->parent, b->parent);
    return a->pattern != b->pattern ? NL_COMPARE(a->pattern, b->pattern) : NL_COMPARE(a->node, b->node);
}

static void add_if_numbered(nl_numbered *numbered, const nl_profile *profile, const candidate *alike, uint32_t count)
{
    const nl_node *nodes = profile->nodes.items;
    bool has_several_ranks = false;
    NL_EACH (const candidate, each, alike, count)
        has_several_ranks |= !nl_ranks_equal(nl_ranks_of(profile, nodes[each->node].ranks),
                                             nl_ranks_of(profile, nodes[alike->node].ranks));
    if (count < FEWEST_MEMBERS || !has_several_ranks)
        return;
    nl_numbered_set set = {.parent = alike->parent};
    NL_EACH (const candidate, each, alike, count)
        NL_APPEND_TO(&set.members, &numbered->nodes, each->node);
    if (!numbered->nodes.failed)
        NL_APPEND(&numbered->sets, set);
}

nl_numbered nl_numbered_find(const nl_profile *profile)
{
    nl_numbered numbered = {0};
    candidates all = profile->about.rank_count > 1 ? find_candidates(profile) : (candidates){0};
    nl_sort(all.items, all.count, sizeof *all.items, compare_candidates);
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end].parent == all.items[first].parent &&
               all.items[end].pattern == all.items[first].pattern)
            end++;
        add_if_numbered(&numbered, profile, all.items + first, end - first);
    }
    numbered.sets.failed |= all.failed || numbered.nodes.failed;
    free(all.items);
    return numbered;
}

bool nl_numbered_free(nl_numbered *numbered)
{
    free(numbered->sets.items);
    free(numbered->nodes.items);
    return !numbered->sets.failed;
}
