#include "recorder/metrics/cores.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/text.h"
#include "recorder/thread.h"

/* Changed under the lock. */
static char path[64]; /* empty while nothing is counted */
static nl_held_file file;
static nl_core_use at_start;

static uint64_t next_number(const char **rest)
{
    nl_u128 number;
    *rest += **rest == ' ';
    return nl_text_scan_integer(rest, &number) ? (uint64_t)number : 0;
}

/* It changes nothing that is shared, even if the program has closed our file. */
static nl_core_use read_totals(void)
{
    char text[96] = "";
    const char *rest = text;
    if (!*path || nl_process.shared.clock.is_users)
        return (nl_core_use){0};
    int their_errno = errno;
    nl_held_file again = {0};
    const nl_held_file *source = nl_held_is_ours(&file) ? &file : nl_held_open(&again, path, O_RDONLY) ? &again : NULL;
    if (source && pread(source->descriptor, text, sizeof text - 1, 0) < 0)
        *text = '\0';
    nl_held_close(&again);
    nl_core_use totals = {.cpu_ns = next_number(&rest)};
    totals.queue_ns = next_number(&rest);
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
    nl_held_open(&file, path, O_RDONLY);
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
