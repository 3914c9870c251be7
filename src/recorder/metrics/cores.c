#include "recorder/metrics/cores.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/nanoseconds.h"
#include "base/private_api.h"
#include "base/text.h"
#include "recorder/thread.h"

/* Changed under the lock. */
static char path[64]; /* empty while nothing is counted */
static nl_held_file file;
static clockid_t cpu_clock;
static nl_core_use at_start;

/* Only the main thread writes these. */
_Atomic uint64_t nl_next_mark_ticks;
static _Atomic uint64_t asleep_in_waits_ns;
static uint64_t off_core_at_mark_ns, blocked_at_mark_ns;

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
    uint64_t cpu_at_last_tick_ns = next_number(&rest);
    nl_core_use totals = {.queue_ns = next_number(&rest)};
    /* The process that saves within a bound (base/bounded_call.h) may not read the thread's clock. */
    totals.cpu_ns = cpu_at_last_tick_ns ? nl_read_ns(cpu_clock) : 0;
    totals.cpu_ns = totals.cpu_ns ? totals.cpu_ns : cpu_at_last_tick_ns;
    totals.blocked_ns = nl_system_ns() - totals.cpu_ns - totals.queue_ns - asleep_in_waits_ns;
    errno = their_errno;
    return totals;
}

void nl_cores_start(void)
{
    const nl_handler *own = nl_handler_if_any();
    pid_t thread = own && own->number == 0 ? (pid_t)syscall(SYS_gettid) : getpid();
    nl_lock();
    if (!*path || cpu_clock != nl_cpu_clock_of(thread)) {
        nl_held_close(&file);
        cpu_clock = nl_cpu_clock_of(thread);
        snprintf(path, sizeof path, "/proc/self/task/%d/schedstat", (int)thread);
        nl_held_open(&file, path, O_RDONLY);
        nl_cores_reset();
    }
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
        return (nl_core_use){0};
    return (nl_core_use){.cpu_ns = NL_MAX(nl_ticks_between(at_start.cpu_ns, now.cpu_ns), 1), /* 0 is unknown */
                         .queue_ns = nl_ticks_between(at_start.queue_ns, now.queue_ns),
                         .blocked_ns = nl_ticks_between(at_start.blocked_ns, now.blocked_ns)};
}

/* A mark is skipped only if the last was less than a period ago. So all but that much of the time since the last lay in
 * the wait that ends now. Only a thread that has left its core is worth the reading of the kernel's file. */
void nl_cores_take_mark(const nl_handler *handler, uint64_t now, nl_wait_edge edge)
{
    enum { PERIOD_NS = 100000, NOISE_NS = 20000 };
    const nl_clock *clock = &handler->shared.clock;
    if (clock->is_users)
        return;
    nl_atomic_store(&nl_next_mark_ticks, now + (uint64_t)(PERIOD_NS / nl_clock_ns_per_tick(clock)));
    uint64_t off_core_ns = nl_system_ns() - nl_read_ns(CLOCK_THREAD_CPUTIME_ID);
    if (nl_ticks_between(off_core_at_mark_ns, off_core_ns) < NOISE_NS)
        return;
    nl_core_use totals = read_totals();
    if (!totals.cpu_ns)
        return;
    if (edge == NL_AFTER_WAIT && off_core_at_mark_ns)
        nl_increase(&asleep_in_waits_ns, nl_ticks_between(blocked_at_mark_ns, totals.blocked_ns));
    else
        blocked_at_mark_ns = totals.blocked_ns;
    off_core_at_mark_ns = off_core_ns;
}

static void mark_now(nl_wait_edge edge)
{
    const nl_handler *handler = nl_this_handler;
    if (handler->top && handler->number == 0 && !handler->shared.clock.is_users && !nl_is_off())
        nl_cores_mark(handler, nl_clock_read(&handler->shared.clock), edge);
}

void nestlog_private_begin_wait(void)
{
    mark_now(NL_BEFORE_WAIT);
}

void nestlog_private_end_wait(void)
{
    mark_now(NL_AFTER_WAIT);
}
