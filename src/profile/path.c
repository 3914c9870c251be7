#include "profile/path.h"

#include <stdlib.h>
#include <string.h>

#include "base/lookup.h"
#include "base/text.h"
#include "profile/short_name.h"

uint64_t nl_path_hash(uint64_t parent_hash, nl_kind kind, const char *name)
{
    return nl_hash_bytes(nl_hash_bytes(parent_hash, nl_kind_words[kind], 1), name, strlen(name) + 1);
}

void nl_path_add_hash(nl_string *string, uint64_t hash)
{
    char digits[16];
    for (int i = 16; i--; hash >>= 4)
        digits[i] = "0123456789abcdef"[hash & 15];
    nl_string_add_bytes(string, digits, sizeof digits);
}

/* No escaped name starts like these. */
#define FUNCTION_MARK "\\~"
#define STAGE_MARK "\\["

static void add_escaped(nl_string *string, const char *name)
{
    nl_text_escape(string, name, "/\\");
}

/* Whether one beside it that is of an earlier kind has its name. Siblings are in the order of their kinds. */
static bool has_namesake(const nl_profile *profile, const nl_node *node)
{
    NL_EACH_CHILD (index, profile, node->parent) {
        const nl_node *sibling = &profile->nodes.items[index];
        if (nl_node_kind(profile, sibling) >= nl_node_kind(profile, node))
            break;
        if (strcmp(nl_node_name(profile, sibling), nl_node_name(profile, node)) == 0)
            return true;
    }
    return false;
}

void nl_path_add_name(nl_string *string, const nl_profile *profile, const nl_node *node)
{
    bool is_stage = nl_node_kind(profile, node) == NL_STAGE;
    bool is_marked = node->depth && (is_stage || nl_is_function(profile, node)) && has_namesake(profile, node);
    nl_string_add(string, !is_marked ? "" : is_stage ? STAGE_MARK : FUNCTION_MARK);
    add_escaped(string, nl_node_name(profile, node));
    nl_string_add(string, is_marked && is_stage ? "]" : "");
}

enum { SENTENCE_NAMES = 6, NAMES_WITH_CALLER = 2, MOST_NAMES = 40, NAME_COLUMNS = 60, DOTS = 4 };

static void describe(nl_string *string, const nl_profile *profile, uint32_t index, uint32_t most_names,
                     size_t max_columns)
{
    uint32_t chain[MOST_NAMES], count = 0, start = string->count;
    size_t columns = 0, name_columns = NL_MIN(max_columns - DOTS, NAME_COLUMNS);
    for (; count < most_names && (!count || (index != NL_NONE && index != 0)); count++) {
        const nl_node *node = &profile->nodes.items[index];
        columns += (count > 0) + nl_name_show(string, profile, nl_node_name(profile, node), name_columns);
        nl_string_cut(string, start);
        if (count && columns + (node->depth > 1 ? DOTS : 0) > max_columns)
            break;
        chain[count] = index;
        index = node->parent;
    }
    if (index != NL_NONE && index != 0)
        nl_string_add(string, ".../");
    while (count--) {
        const nl_node *node = &profile->nodes.items[chain[count]];
        nl_name_show(string, profile, nl_node_kind(profile, node) == NL_OTHER ? "(other)" : nl_node_name(profile, node),
                     name_columns);
        if (count)
            nl_string_add_char(string, '/');
    }
}

/* The nearest node above that tells the reader something; or its parent, if there is none. */
static uint32_t telling_caller(const nl_profile *profile, const nl_node *node)
{
    for (uint32_t at = node->parent; at; at = profile->nodes.items[at].parent) {
        const nl_node *above = &profile->nodes.items[at];
        nl_category category = nl_node_meaning(profile, above).category;
        if (category != NL_OF_RUNTIME && category != NL_UNNAMED && above->name != node->name)
            return at;
    }
    return node->parent;
}

void nl_path_describe(nl_string *string, const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    bool has_caller = node->depth && nl_is_function(profile, &profile->nodes.items[node->parent]);
    if (!has_caller || telling_caller(profile, node) == node->parent) {
        describe(string, profile, index, has_caller ? NAMES_WITH_CALLER : SENTENCE_NAMES, SIZE_MAX);
        return;
    }
    describe(string, profile, telling_caller(profile, node), 1, SIZE_MAX);
    nl_string_add_char(string, '/');
    describe(string, profile, index, 1, SIZE_MAX);
}

void nl_path_describe_ending(nl_string *string, const nl_profile *profile, uint32_t index, uint32_t names)
{
    describe(string, profile, index, NL_MIN(names, MOST_NAMES), SIZE_MAX);
}

void nl_path_describe_within(nl_string *string, const nl_profile *profile, uint32_t index, size_t max_columns)
{
    describe(string, profile, index, MOST_NAMES, max_columns);
}

/* What follows `name` at the start of `text`, or NULL unless that is the end or a slash. */
static const char *after_word(const char *text, const char *name, bool has_brackets)
{
    size_t length = strlen(name);
    if ((has_brackets && *text++ != '[') || strncmp(text, name, length) != 0)
        return NULL;
    text += length;
    return (has_brackets && *text++ != ']') || (*text && *text != '/') ? NULL : text;
}

/* The same for one of the profile's names, in any of its spellings. */
static const char *after_name(const nl_profile *profile, uint32_t index, const char *text, nl_spelling spelling,
                              nl_string *scratch)
{
    const nl_name *name = &profile->names.items[index];
    nl_string_cut(scratch, 0);
    add_escaped(scratch, nl_text_of(profile, name->text));
    if (name->kind == NL_FUNCTION_KIND && nl_text_starts(text, FUNCTION_MARK))
        text += strlen(FUNCTION_MARK);
    if (name->kind == NL_STAGE && nl_text_starts(text, STAGE_MARK))
        return after_word(text + 1, nl_string_text(scratch), true);
    const char *words[] = {nl_string_text(scratch), nl_text_of(profile, name->text)}, *rest = NULL;
    bool may_be_plain = spelling == NL_AS_TYPED || !strpbrk(words[1], "/\\");
    for (int i = 0; !rest && !scratch->failed && i < (may_be_plain ? 2 : 1); i++)
        if (!(rest = after_word(text, words[i], false)) && spelling == NL_AS_TYPED && name->kind == NL_STAGE)
            rest = after_word(text, words[i], true);
    return rest;
}

/* Several siblings can fit, and the rest of the path may lie under any of them. */
static uint32_t find_below_root(const nl_profile *profile, const char *path, nl_spelling spelling, nl_string *scratch)
{
    nl_indices starts = {0}; /* where in `path` the name at each depth starts, from depth 1 */
    uint32_t found = *path ? NL_NONE : 0;
    NL_APPEND(&starts, 0);
    for (uint32_t i = 1; found == NL_NONE && !starts.failed && i < profile->nodes.count; i++) {
        const nl_node *node = &profile->nodes.items[i];
        starts.count = node->depth;
        const char *rest = after_name(profile, node->name, path + starts.items[node->depth - 1], spelling, scratch);
        if (!rest)
            i += node->descendants;
        else if (!*rest || !*++rest)
            found = i;
        else
            NL_APPEND(&starts, (uint32_t)(rest - path));
    }
    free(starts.items);
    return found;
}

uint32_t nl_path_find(const nl_profile *profile, const char *path, nl_spelling spelling)
{
    nl_string scratch = {0};
    const char *rest = after_name(profile, profile->nodes.items->name, path, spelling, &scratch);
    uint32_t found = find_below_root(profile, rest ? rest + (*rest == '/') : path, spelling, &scratch);
    free(scratch.items);
    return found;
}

bool nl_name_is_typed_as(const nl_profile *profile, uint32_t name, const char *text)
{
    nl_string scratch = {0};
    const char *rest = after_name(profile, name, text, NL_AS_TYPED, &scratch);
    free(scratch.items);
    return rest && !*rest;
}

void nl_trail_move_to(nl_trail *trail, uint32_t depth, char separator)
{
    if (depth > trail->ends.count)
        NL_APPEND(&trail->ends, trail->text.count);
    else
        trail->ends.count = depth;
    nl_string_cut(&trail->text, depth && !trail->ends.failed ? trail->ends.items[depth - 1] : 0);
    if (depth)
        nl_string_add_char(&trail->text, separator);
}

bool nl_trail_end(nl_trail *trail)
{
    free(trail->text.items);
    free(trail->ends.items);
    return !trail->text.failed && !trail->ends.failed;
}
