#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/nanoseconds.h"

#define ERASE_LINE "\r\033[K"

static uint64_t due_ns; /* 0 until the first file is opened, so that many small files count as one */
static bool is_shown;

bool nl_progress_is_due(void)
{
    uint64_t now_ns = nl_read_ns(CLOCK_MONOTONIC);
    if (!due_ns)
        due_ns = isatty(STDERR_FILENO) ? now_ns + NL_SECOND_NS : UINT64_MAX;
    if (now_ns < due_ns)
        return false;
    due_ns = now_ns + NL_SECOND_NS / 10;
    return true;
}

void nl_progress_show(const char *text)
{
    fprintf(stderr, ERASE_LINE "%s", text);
    is_shown = true;
}

void nl_progress_end(void)
{
    if (is_shown)
        fputs(ERASE_LINE, stderr);
    is_shown = false;
}
