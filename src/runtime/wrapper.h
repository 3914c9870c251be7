/* A *wrapper* is a command such as timeout or mpirun, which only starts the program. With stacks it is sampled like any
 * other process, since no name tells it from one, but it must leave no profile. */
#pragma once

#include <stdbool.h>

/* The arguments are those of main, and must stay valid. */
void nl_wrapper_note_start(char **arguments);

/* At the exit of a process that has nothing but samples. */
bool nl_is_wrapper(bool has_worked);

/* One line, if the run was to write a file and has not. */
void nl_wrapper_explain_silence(void);
