/* Built-in metrics: counts of the kernel and of PAPI. They are read at every begin and end, and what they have gained
 * goes to the event that was open. */
#pragma once

#include "recorder/handler.h"

/* Turns on the metrics in the comma list `names`, which it takes apart, and no others.
 * Adds a line to `complaints` for each that is unknown or cannot be had. `own` is the calling thread's
 * handler, if it has one. Each thread starts them when it next catches up. */
void nl_builtin_choose(nl_handler *own, char *names, nl_string *complaints);

/* Starts this thread's metrics as they are now chosen, from their present values. */
void nl_builtin_restart(nl_handler *handler);

/* Adds their gains to the open event. Call it after the clock at a begin and before it at an end, so that no event
 * gains more CPU time than it lasted. */
void nl_builtin_take_gains(nl_handler *handler);

static inline void nl_builtin_read(nl_handler *handler)
{
    if (handler->builtin.count)
        nl_builtin_take_gains(handler);
}

/* The nanoseconds that they add to a begin and its end on this thread; 0 if it has none. */
int64_t nl_builtin_measure_pair(nl_builtin_state *state);
void nl_builtin_end_thread(nl_builtin_state *state);

/* In a forked child, which must leave its parent's counters running. It has no metrics until they are chosen again. */
void nl_builtin_forget(nl_builtin_state *state);
