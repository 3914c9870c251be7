#include "cli/subtree.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/filter.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/options/order.h"
#include "viewers/wording/units.h"

#define GAP ".../"
enum { MOST_LISTED = 8, LIST_BYTES = 600 };

static bool ends_with(const char *text, size_t length, const char *ending, size_t ending_length)
{
    return ending_length <= length && memcmp(text + length - ending_length, ending, ending_length) == 0;
}

/* The length of `name` with its marks, if that is the last part of the text; else 0. */
static size_t last_part(const char *text, size_t length, const char *before, const char *name, const char *after,
                        nl_string *scratch)
{
    nl_string_cut(scratch, 0);
    nl_string_format(scratch, "%s%s%s", before, name, after);
    bool is_there = ends_with(text, length, nl_string_text(scratch), scratch->count);
    return is_there && (scratch->count == length || text[length - scratch->count - 1] == '/') ? scratch->count : 0;
}

typedef struct {
    const nl_profile *profile;
    const char *text;
    bool is_loose; /* functions may be left out, and so may their namespaces and classes */
    nl_string scratch, escaped;
} search;

/* How many of the last of the first `length` bytes spell the node's name. */
static size_t spelling_of(search *work, const nl_node *node, size_t length)
{
    const char *name = nl_node_name(work->profile, node);
    bool is_function = nl_is_function(work->profile, node), is_stage = nl_node_kind(work->profile, node) == NL_STAGE;
    nl_string_cut(&work->escaped, 0);
    nl_path_add_name(&work->escaped, work->profile, node);
    size_t used = last_part(work->text, length, "", nl_string_text(&work->escaped), "", &work->scratch);
    if (!used && (is_function || is_stage))
        used = last_part(work->text, length, is_stage ? "[" : "~", name, is_stage ? "]" : "", &work->scratch);
    while (!used && name) {
        used = last_part(work->text, length, "", name, "", &work->scratch);
        name = work->is_loose && is_function && strstr(name, "::") ? strstr(name, "::") + 2 : NULL;
    }
    return used;
}

static bool is_ending_of(search *work, uint32_t index)
{
    size_t length = strlen(work->text);
    for (bool is_last = true, has_gap = false; index != NL_NONE; index = work->profile->nodes.items[index].parent) {
        const nl_node *node = &work->profile->nodes.items[index];
        size_t used = spelling_of(work, node, length);
        if (!used && (is_last || !(has_gap || (work->is_loose && nl_is_function(work->profile, node)))))
            return false;
        if (!used)
            continue;
        length -= used;
        is_last = false;
        has_gap = ends_with(work->text, length, GAP, strlen(GAP));
        length -= has_gap ? strlen(GAP) : 0;
        if (length <= 1)
            return true;
        length--;
    }
    return false;
}

/* One that lies inside another is part of it, as in a recursion. */
static nl_indices outermost(const nl_profile *profile, search *work, const bool *matches)
{
    nl_indices found = {0};
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        if (matches ? !matches[i] : !is_ending_of(work, i))
            continue;
        NL_APPEND(&found, i);
        i += profile->nodes.items[i].descendants;
    }
    return found;
}

/* A name that a report has shortened can only be matched as a filter is. */
static nl_indices find_candidates(const nl_profile *profile, const char *text)
{
    search work = {.profile = profile, .text = text};
    nl_indices found = outermost(profile, &work, NULL);
    work.is_loose = true;
    if (!found.count && !found.failed)
        found = outermost(profile, &work, NULL);
    const char *dots = strstr(text, "...");
    while (dots && nl_text_starts(dots, GAP))
        dots = strstr(dots + strlen(GAP), "...");
    if (!found.count && !found.failed && dots) {
        bool *matches = nl_path_matches(profile, text);
        found = matches ? outermost(profile, &work, matches) : (nl_indices){.failed = true};
        free(matches);
    }
    found.failed |= work.scratch.failed || work.escaped.failed;
    free(work.scratch.items);
    free(work.escaped.items);
    return found;
}

static uint32_t shared_names(const nl_node *nodes, uint32_t a, uint32_t b)
{
    uint32_t names = 0;
    for (; a && b && nodes[a].name == nodes[b].name; a = nodes[a].parent, b = nodes[b].parent)
        names++;
    return names;
}

/* The fewest names of its ending that no path outside it has. */
static uint32_t names_to_tell_apart(const nl_profile *profile, uint32_t index)
{
    const nl_node *nodes = profile->nodes.items;
    uint32_t most = 1;
    for (uint32_t other = 1; other < profile->nodes.count; other++) {
        if (other == index)
            other += nodes[index].descendants;
        else
            most = NL_MAX(most, shared_names(nodes, index, other) + 1);
    }
    return most;
}

static void list_candidates(nl_string *list, const nl_profile *profile, const nl_indices *candidates)
{
    nl_weighted *order = nl_zeroed(candidates->count, sizeof *order);
    if (!order)
        return;
    for (uint32_t i = 0; i < candidates->count; i++)
        order[i] =
            (nl_weighted){.weight = nl_node_mean(profile, &profile->nodes.items[candidates->items[i]], NL_THREAD_TIME),
                          .index = candidates->items[i]};
    nl_sort_weighted(order, candidates->count);
    uint32_t listed = 0;
    for (uint32_t start = 0; listed < NL_MIN(candidates->count, MOST_LISTED); listed++, start = list->count) {
        nl_string_add(list, listed ? "; " : "");
        nl_path_describe_ending(list, profile, order[listed].index, names_to_tell_apart(profile, order[listed].index));
        nl_string_add(list, " (");
        nl_add_time(list, order[listed].weight);
        nl_string_add(list, ")");
        if (listed && list->count > LIST_BYTES) {
            nl_string_cut(list, start);
            break;
        }
    }
    if (listed < candidates->count)
        nl_string_format(list, "; and %u more, which --filter shows", candidates->count - listed);
    free(order);
}

uint32_t nl_find_subtree(const nl_profile *profile, const char *text, const char *name, nl_error *error)
{
    uint32_t found = nl_path_find(profile, text, NL_AS_TYPED);
    if (found != NL_NONE)
        return found;
    nl_indices candidates = find_candidates(profile, text);
    nl_string list = {0};
    if (candidates.failed) {
        nl_fail_memory(error);
    } else if (candidates.count == 1) {
        found = candidates.items[0];
    } else if (candidates.count) {
        list_candidates(&list, profile, &candidates);
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "\"%.150s\" ends %u paths of %.150s; choose one: %s", text,
                candidates.count, name, nl_string_text(&list));
    }
    free(list.items);
    free(candidates.items);
    return found;
}
