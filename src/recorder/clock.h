/* The clock: the cycle counter where it can be trusted, or else a function that gives nanoseconds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "arch/arch.h"

typedef struct {
    uint64_t (*now_ns)(void *context); /* NULL for the cycle counter */
    void *context;
    bool is_users;
    uint64_t start_ticks, start_ns; /* the cycle counter and CLOCK_MONOTONIC at one instant */
} nl_clock;

uint64_t nl_clock_call(const nl_clock *clock);

static inline uint64_t nl_clock_read(const nl_clock *clock)
{
    return clock->now_ns ? nl_clock_call(clock) : nl_cycles();
}

/* Our own thread and our signal handlers must not call a clock of the program's. For such a clock this gives the last
 * value that one of the program's threads read. */
uint64_t nl_clock_peek(const nl_clock *clock);

nl_clock nl_clock_default(void);

/* CLOCK_MONOTONIC, whose rate the system steers to that of other hosts. Safe in a signal handler. */
uint64_t nl_system_ns(void);

/* The clock of a thread's processor time, from the kernel's id of the thread. */
clockid_t nl_cpu_clock_of(pid_t thread);

/* Measured over the clock's whole life so far, so it needs no sleep, and the error in any time is some tens of ns. */
double nl_clock_ns_per_tick(const nl_clock *clock);
