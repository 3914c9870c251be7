#include "viewers/wording/files.h"

#include <string.h>

#include "base/text.h"

void nl_add_file_name(nl_string *string, const nl_profile *profile, const nl_file *file, size_t max_columns)
{
    const char *name = nl_text_of(profile, file->name), *end = name, *slash;
    size_t room = max_columns - strlen("...");
    while (strlen(name) > max_columns && strlen(end) > room && (slash = strchr(end + 1, '/')))
        end = slash;
    nl_string_add(string, end == name ? "" : "...");
    nl_text_show(string, end, end == name ? max_columns : room);
}
