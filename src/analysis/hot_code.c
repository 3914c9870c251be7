#include "analysis/hot_code.h"

#include <string.h>

#include "profile/query.h"
#include "tables/lines.h"

static int compare_places(const nl_hot_line *a, const nl_hot_line *b)
{
    int order = strcmp(a->file, b->file);
    return order ? order : NL_COMPARE(a->number, b->number);
}

static int compare_places_then_times(const void *left, const void *right)
{
    const nl_hot_line *a = left, *b = right;
    int order = compare_places(a, b);
    return order ? order : a->ns != b->ns ? NL_COMPARE(b->ns, a->ns) : NL_COMPARE(a->node, b->node);
}

static int compare_times(const void *left, const void *right)
{
    const nl_hot_line *a = left, *b = right;
    return a->ns != b->ns ? NL_COMPARE(b->ns, a->ns) : compare_places(a, b);
}

nl_hot_lines nl_hot_lines_of(const nl_profile *profile)
{
    nl_hot_lines lines = {0};
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        NL_EACH_IN (nl_line, line, profile->lines, profile->nodes.items[i].lines) {
            nl_hot_line hot = {.file = nl_text_of(profile, line->file),
                               .version = nl_text_of(profile, line->version),
                               .number = line->number,
                               .node = i,
                               .ns = nl_self_of_line(profile, &profile->nodes.items[i], line).ns /
                                     profile->about.rank_count};
            if (nl_is_source_line(line) && hot.ns > 0)
                NL_APPEND(&lines, hot);
        }
    }
    nl_sort(lines.items, lines.count, sizeof *lines.items, compare_places_then_times);
    uint32_t count = 0;
    NL_EACH (const nl_hot_line, line, lines.items, lines.count) {
        if (count && compare_places(&lines.items[count - 1], line) == 0)
            lines.items[count - 1].ns += line->ns;
        else
            lines.items[count++] = *line;
    }
    lines.count = count;
    nl_sort(lines.items, lines.count, sizeof *lines.items, compare_times);
    return lines;
}

/* NULL if out of memory. */
static nl_library_time *library_at(nl_library_times *libraries, const char *path)
{
    NL_EACH (nl_library_time, library, libraries->items, libraries->count)
        if (strcmp(library->path, path) == 0)
            return library;
    NL_APPEND(libraries, ((nl_library_time){.path = path}));
    return libraries->failed ? NULL : &libraries->items[libraries->count - 1];
}

static int compare_libraries(const void *left, const void *right)
{
    const nl_library_time *a = left, *b = right;
    return a->self_ns != b->self_ns ? NL_COMPARE(b->self_ns, a->self_ns) : strcmp(a->path, b->path);
}

static void add_function(nl_library_times *libraries, const nl_profile *profile, uint32_t index)
{
    double ns = (double)nl_node_thread_self(profile, index) / profile->about.rank_count;
    const nl_node *node = &profile->nodes.items[index];
    nl_library_time *library = ns > 0 ? library_at(libraries, nl_node_category(profile, node)) : NULL;
    if (!library)
        return;
    library->self_ns += ns;
    while (node->depth && nl_is_runtime(profile, node))
        node = &profile->nodes.items[node->parent];
    if (nl_node_meaning(profile, node).category == NL_UNNAMED &&
        (library = library_at(libraries, nl_node_category(profile, node))))
        library->unnamed_ns += ns;
}

nl_library_times nl_library_times_of(const nl_profile *profile)
{
    nl_library_times libraries = {0};
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (nl_is_function(profile, &profile->nodes.items[i]))
            add_function(&libraries, profile, i);
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        NL_EACH_IN (nl_line, line, profile->lines, node->lines) {
            bool counts = line->is_address && line->of.self_ns;
            nl_library_time *library = counts ? library_at(&libraries, nl_text_of(profile, line->file)) : NULL;
            if (library)
                library->lineless_ns += (double)line->of.self_ns / profile->about.rank_count;
        }
    }
    nl_sort(libraries.items, libraries.count, sizeof *libraries.items, compare_libraries);
    return libraries;
}
