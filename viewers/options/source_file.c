#include "viewers/options/source_file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { TAB_STOP = 4 };

/* With all links followed. */
static bool lies_under(const char *path, const char *folder)
{
    char real_path[PATH_MAX], real_folder[PATH_MAX];
    if (!realpath(path, real_path) || !realpath(folder, real_folder))
        return false;
    size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/';
}

/* Takes the file at `folder`/`ending` in place of what it has, if that is none or the new one is better. */
static void consider(nl_source_file *source, const char *folder, const char *ending, const char *version,
                     bool may_leave_folder)
{
    if (source->path.count && source->state == NL_AS_BUILT)
        return;
    nl_source_file other = {0};
    nl_string_format(&other.path, "%s%s%s", folder, *folder ? "/" : "", ending);
    bool is_read = !other.path.failed && (may_leave_folder || lies_under(other.path.items, folder)) &&
                   nl_source_read(&other.content, other.path.items);
    other.state = is_read ? nl_source_compare(&other.content, version) : NL_CHANGED;
    if (is_read && (!source->path.count || other.state == NL_AS_BUILT)) {
        nl_source_file worse = *source;
        *source = other;
        other = worse;
    }
    source->starts.failed |= !nl_source_file_free(&other);
}

static void split_lines(nl_source_file *source)
{
    nl_string *text = &source->content.text;
    for (uint32_t start = 0; start < text->count;) {
        NL_APPEND(&source->starts, start);
        start += (uint32_t)strcspn(text->items + start, "\n");
        text->items[start++] = '\0';
    }
}

nl_source_file nl_source_file_find(const char *path, const char *version, const char *folder, bool may_leave_folder)
{
    nl_source_file source = {0};
    for (const char *ending = path; folder && *(ending += strspn(ending, "/")); ending += strcspn(ending, "/"))
        consider(&source, folder, ending, version, may_leave_folder);
    if (may_leave_folder)
        consider(&source, "", path, version, true);
    split_lines(&source);
    return source;
}

void nl_add_source_line(nl_string *string, const nl_source_file *source, uint32_t number, size_t max_columns)
{
    if (!number || number > source->starts.count)
        return;
    nl_string spaced = {0};
    for (const char *at = source->content.text.items + source->starts.items[number - 1]; *at; at++)
        nl_string_repeat(&spaced, *at == '\t' ? ' ' : *at, *at == '\t' ? TAB_STOP - spaced.count % TAB_STOP : 1);
    nl_text_show(string, nl_string_text(&spaced), max_columns);
    string->failed |= spaced.failed;
    free(spaced.items);
}

bool nl_source_file_free(nl_source_file *source)
{
    free(source->path.items);
    free(source->content.text.items);
    free(source->starts.items);
    return !source->path.failed && !source->content.text.failed && !source->starts.failed;
}
