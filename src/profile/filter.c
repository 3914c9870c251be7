#include "profile/filter.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define GAP "..."

/* With the marks that a table gives its kind. An event has them only if it could pass for another kind. */
static void add_marked(nl_string *string, const nl_profile *profile, const nl_name *name)
{
    static const struct {
        const char *before, *after;
    } marks[NL_KINDS] = {
        [NL_EVENT] = {"\"", "\""}, [NL_STAGE] = {"[", "]"}, [NL_FUNCTION_KIND] = {"~", ""}, [NL_OTHER] = {"(", ")"}};
    nl_string_add(string, marks[name->kind].before);
    nl_string_add(string, nl_text_of(profile, name->text));
    nl_string_add(string, marks[name->kind].after);
}

/* Whether the pieces between the pattern's gaps stand in `text` in their order. A gap takes in the dots beside it,
 * since there is no telling which of them belong to the name. */
static bool holds_pieces(const char *text, const char *pattern, nl_string *piece)
{
    for (;;) {
        const char *gap = strstr(pattern, GAP);
        if (!gap)
            return strcasestr(text, pattern) != NULL;
        nl_string_cut(piece, 0);
        nl_string_add_bytes(piece, pattern, (size_t)(gap - pattern));
        const char *found = strcasestr(text, nl_string_text(piece));
        if (!found)
            return false;
        text = found + piece->count;
        pattern = gap + strspn(gap, ".");
    }
}

/* For each name, whether it matches the first `length` bytes of `start`. NULL if out of memory. */
static bool *match_names(const nl_profile *profile, const char *start, size_t length)
{
    char *pattern = strndup(start, length);
    bool *matches = pattern ? nl_zeroed(profile->names.count, sizeof *matches) : NULL;
    nl_string marked = {0}, piece = {0};
    for (uint32_t i = 0; matches && i < profile->names.count; i++) {
        const nl_name *name = &profile->names.items[i];
        nl_string_cut(&marked, 0);
        add_marked(&marked, profile, name);
        matches[i] = nl_text_matches(nl_text_of(profile, name->text), pattern) ||
                     holds_pieces(nl_string_text(&marked), pattern, &piece);
    }
    if (marked.failed || piece.failed) {
        free(matches);
        matches = NULL;
    }
    free(pattern);
    free(marked.items);
    free(piece.items);
    return matches;
}

/* Adds the nodes whose name matches the text from `start` to `end` and, unless it is NULL, whose parent is in `above`.
 * False if out of memory. */
static bool add_matches(bool *matches, const nl_profile *profile, const char *start, const char *end, const bool *above)
{
    bool *of_name = match_names(profile, start, (size_t)(end - start));
    if (!of_name)
        return false;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        matches[i] |= of_name[node->name] && (!above || (i && above[node->parent]));
    }
    free(of_name);
    return true;
}

/* What stands between two slashes of a pattern. */
typedef struct {
    const char *start;
    bool *above; /* the nodes that the parts before it match, or NULL for the first */
} part;

bool *nl_path_matches(const nl_profile *profile, const char *pattern)
{
    part *parts = nl_zeroed(strlen(pattern), sizeof *parts);
    bool *matches = nl_zeroed(profile->nodes.count, sizeof *matches);
    bool done = parts && matches;
    size_t count = 0;
    const char *end = pattern;
    for (const char *start; done && *(start = end + strspn(end, "/")); count++) {
        end = start + strcspn(start, "/");
        parts[count].start = start;
        if (count) {
            parts[count].above = matches;
            matches = nl_zeroed(profile->nodes.count, sizeof *matches);
            done = matches != NULL;
        }
        /* A name may hold slashes itself, as operator/= does, so it may begin at any part so far. */
        for (size_t first = 0; done && first <= count; first++)
            done = add_matches(matches, profile, parts[first].start, end, parts[first].above);
        bool is_gap = count && *end && end - start == strlen(GAP) && strncmp(start, GAP, strlen(GAP)) == 0;
        for (uint32_t i = 1; done && is_gap && i < profile->nodes.count; i++) /* it stands for any number of names */
            matches[i] |= matches[profile->nodes.items[i].parent];
    }
    done = done && add_matches(matches, profile, pattern, pattern + strlen(pattern), NULL);
    while (count--)
        free(parts[count].above);
    free(parts);
    if (done)
        return matches;
    free(matches);
    return NULL;
}
