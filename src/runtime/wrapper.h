/* A *wrapper* is a command such as timeout or mpirun, which only starts the program. With stacks it is sampled like any
 * other process, since no name tells it from one, but it must leave no profile. */
#pragma once

#include <stdbool.h>

/* Only stacks have started the recording, so it has no events. No other process is taken for a wrapper. */
extern _Atomic bool nl_is_only_sampled;

/* The arguments are those of main. */
void nl_wrapper_note_start(char **arguments);

/* For a process that is ending, or may be. Safe in a signal handler. */
bool nl_is_wrapper(bool has_worked);

/* It has shown the least sign of being one: it has waited for a child. */
bool nl_may_be_wrapper(void);

/* One line, if the run was to write a file and has not. */
void nl_wrapper_explain_silence(void);
