#include "base/debug.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/launch.h"
#include "base/switch.h"

void nl_debug(const char *format, ...)
{
    if (!nl_variable_is_on("NESTLOG_DEBUG", false))
        return;
    int their_errno = errno;
    char line[1024];
    int start = snprintf(line, sizeof line, "debug: rank %d, process %ld: ", nl_launched_rank(), (long)getpid());
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + start, sizeof line - (size_t)start, format, arguments);
    va_end(arguments);
    nl_write_line(line);
    errno = their_errno;
}
