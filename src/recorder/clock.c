#include "recorder/clock.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/nanoseconds.h"

static _Alignas(64) _Atomic uint64_t latest_ns;

uint64_t nl_clock_call(const nl_clock *clock)
{
    uint64_t now = clock->now_ns(clock->context);
    if (clock->is_users)
        atomic_store_explicit(&latest_ns, now, memory_order_relaxed);
    return now;
}

uint64_t nl_clock_peek(const nl_clock *clock)
{
    return clock->is_users ? latest_ns : nl_clock_read(clock);
}

uint64_t nl_system_ns(void)
{
    return nl_read_ns(CLOCK_MONOTONIC);
}

/* As pthread_getcpuclockid makes it. */
clockid_t nl_cpu_clock_of(pid_t thread)
{
    return (clockid_t)(~(unsigned)thread << 3 | 6);
}

static uint64_t monotonic_ns(void *unused)
{
    (void)unused;
    return nl_system_ns();
}

/* The kernel keeps time by the counter only if it runs at one rate and agrees between cores. */
static bool kernel_trusts_cycles(void)
{
    char source[32] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    if (!file)
        return false;
    bool was_read = fgets(source, sizeof source, file);
    fclose(file);
    return was_read && strcmp(source, NL_CLOCK_SOURCE "\n") == 0;
}

/* Takes the tightest of a few tries, in case the thread is interrupted in one. */
static void read_both(uint64_t *ticks, uint64_t *ns)
{
    uint64_t tightest = 0;
    for (int attempt = 0; attempt < 4; attempt++) {
        uint64_t before = nl_cycles(), between = nl_system_ns(), took = nl_cycles() - before;
        if (attempt == 0 || took < tightest) {
            tightest = took;
            *ticks = before + took / 2;
            *ns = between;
        }
    }
}

nl_clock nl_clock_default(void)
{
    nl_clock clock = {0};
    if (kernel_trusts_cycles())
        read_both(&clock.start_ticks, &clock.start_ns);
    else
        clock.now_ns = monotonic_ns;
    return clock;
}

double nl_clock_ns_per_tick(const nl_clock *clock)
{
    if (clock->now_ns)
        return 1;
    uint64_t ticks, ns;
    read_both(&ticks, &ns);
    return ticks > clock->start_ticks ? (double)(ns - clock->start_ns) / (double)(ticks - clock->start_ticks) : 1;
}
