/* What the kernel has counted of the main thread's CPU time, and of its time in the run queue. It slept for the rest.
 */
#pragma once

#include "recorder/handler.h"

/* Counts from now, unless it does already: for the calling thread if it is the main one, and else for the process's
 * first. */
void nl_cores_start(void);
void nl_cores_stop(void);

/* Needs the lock. */
void nl_cores_reset(void);

/* Safe in a signal handler. Under a clock of the program's, such times have nothing to be held against, and are zero.
 */
nl_core_use nl_cores_read(void);

typedef enum { NL_BEFORE_WAIT, NL_AFTER_WAIT } nl_wait_edge;

extern NL_HIDDEN _Atomic uint64_t nl_next_mark_ticks;
void nl_cores_take_mark(const nl_handler *handler, uint64_t now, nl_wait_edge edge);

/* At both ends of a wait that has an activity of its own, whose sleep is then left out of `blocked_ns`. The thread's
 * CPU time is read at most 10,000 times a second. */
static inline void nl_cores_mark(const nl_handler *handler, uint64_t now, nl_wait_edge edge)
{
    if (handler->number == 0 && NL_UNLIKELY(now >= nl_atomic_load(&nl_next_mark_ticks)))
        nl_cores_take_mark(handler, now, edge);
}
