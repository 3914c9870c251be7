#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/descriptors.h"
#include "base/guest.h"
#include "base/text.h"

bool nl_fail(nl_error *error, nestlog_status status, const char *format, ...)
{
    if (error->status != NESTLOG_OK)
        return false;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

void nl_warn(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    nl_string shown = {0};
    nl_text_show(&shown, line, SIZE_MAX);
    for (char *byte = line; shown.failed && *byte; byte++) /* the line matters most when memory has run out */
        if (*byte < ' ' || *byte > '~')
            *byte = '?';
    nl_guest guest = nl_guest_enter();
    nl_write_line(shown.failed ? line : nl_string_text(&shown));
    nl_guest_leave(&guest);
    free(shown.items);
}

bool nl_warn_of_error(const nl_error *fault, nl_error *error)
{
    if (fault->status == NESTLOG_OK)
        return true;
    nl_warn("%s", fault->text);
    return nl_fail(error, fault->status, "%s", fault->text);
}

void nl_warn_lines(nl_string *lines)
{
    for (char *rest = lines->count ? lines->items : NULL; rest && *rest;)
        nl_warn("%s", strsep(&rest, "\n"));
}
