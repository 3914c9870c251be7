/* Hears of the signals that end a process, and is otherwise not there. Our handler *covers* the program's action: it
 * stands in the kernel's table in its place. When the signal comes, it calls the listener, puts the program's action
 * back, and has the kernel deliver the signal again. So the program's handler runs on the stack and with the mask that
 * it asked for, and no frame of ours is in its backtrace or its core. A signal that is ignored is not covered. */
#pragma once

#include <signal.h>

#include "rawdata/ending.h"

/* It is called with all signals blocked; `mask` is the program's. `is_fatal` is false if a handler of the program's
 * comes next. */
typedef void nl_signal_listener(nl_ending_cause cause, bool is_fatal, const sigset_t *mask);

void nl_signals_cover(nl_signal_listener *listener);
void nl_signals_uncover(void);

/* --- Safe in a signal handler --- */

/* Around a call of the program's that sets or asks for the action of a signal. */
void nl_signal_uncover(int number);
void nl_signal_cover(int number);

/* Whether the calling thread, which has that mask, is in the program's handler of this cause's signal. */
bool nl_signal_is_being_handled(nl_ending_cause cause, const sigset_t *mask);

/* Before the process ends in another way. If a fatal signal has come to another thread, the process would be dead by
 * now without us, so this waits for that. */
void nl_signals_give_way(void);
