#include "recorder/metrics/cores.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "recorder/thread.h"

/* Under the lock. */
static char path[64]; /* empty while nothing is counted */
static nl_held_file file;
static nl_core_use at_start;

static nl_core_use read_totals(void)
{
    char text[96] = "", *rest;
    int their_errno = errno;
    if (*path && !nl_process.shared.clock.is_users && (nl_held_is_ours(&file) || nl_held_open(&file, path, O_RDONLY)) &&
        pread(file.descriptor, text, sizeof text - 1, 0) < 0)
        *text = '\0';
    nl_core_use totals = {.cpu_ns = strtoull(text, &rest, 10)};
    totals.queue_ns = strtoull(rest, NULL, 10);
    errno = their_errno;
    return totals;
}

void nl_cores_start(void)
{
    const nl_handler *own = nl_handler_if_any();
    nl_lock();
    nl_held_close(&file);
    snprintf(path, sizeof path, "/proc/self/task/%ld/schedstat",
             own && own->number == 0 ? syscall(SYS_gettid) : getpid());
    nl_cores_reset();
    nl_unlock();
}

void nl_cores_stop(void)
{
    nl_lock();
    nl_held_close(&file);
    *path = '\0';
    nl_unlock();
}

void nl_cores_reset(void)
{
    at_start = read_totals();
}

nl_core_use nl_cores_read(void)
{
    nl_core_use now = read_totals();
    if (!now.cpu_ns)
        return now;
    return (nl_core_use){.cpu_ns = NL_MAX(nl_ticks_between(at_start.cpu_ns, now.cpu_ns), 1), /* 0 is unknown */
                         .queue_ns = nl_ticks_between(at_start.queue_ns, now.queue_ns)};
}
