/* The signal of the timers. The program may have a handler for it too, as readline does: ours stays in place, and
 * passes on every signal that is not from a timer. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <ucontext.h>

/* SIGWINCH is ignored by default, so it does no harm once the program has reset its handlers. A handler that the
 * program sets for it also tolerates a spurious one. SIGURG is ignored too, but PETSc's handler for that aborts. */
#define NL_SAMPLING_SIGNAL SIGWINCH

/* In the first word of a mask, the bit of signal 32. The C library keeps that signal to itself, so a program cannot
 * block it. A mask that has it is the C library's, as within pthread_create, or our handler's, and is soon gone. */
#define NL_BRIEF_MASK (1UL << 31)

/* Returns whether the signal was from one of our timers. */
typedef bool nl_timer_listener(const siginfo_t *info, ucontext_t *context);

/* For good. `after_gap` is called whenever our handler is back in place, since a signal may have been lost. */
void nl_sampling_signal_take(nl_timer_listener *listener, void (*after_gap)(void));

/* Whether the handler runs on signal stacks. */
bool nl_sampling_uses_signal_stacks(void);

/* Around a call by which the program reads or sets the action of any signal. In between, its own is in place. */
void nl_sampling_signal_uncover(int number);
void nl_sampling_signal_cover(int number);

/* Whether the program has replaced our handler by a call that we did not see. */
bool nl_sampling_signal_is_lost(void);
