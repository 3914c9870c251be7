/* The activity of a thread that is in a system call. */
#pragma once

#include "sampling/sample.h"

/* Waits for the loader's lock. */
void nl_system_calls_prepare(void);

/* `number` is -1 outside a system call, as in a page fault. */
nl_activity nl_activity_of_blocked(long number, uintptr_t first_argument);

/* A signal that interrupts a system call comes when that returns, and the call's number is gone by then. So this goes
 * by the C library's function. */
nl_activity nl_activity_of_running(const nl_stack_sample *sample);
