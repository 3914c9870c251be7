/* A setting that is on or off. This file needs only the C library. */
#pragma once

#include <stdbool.h>

#define NL_BLANKS " \t\r\n"

/* on, yes, true or 1, and their opposites, in any case. */
bool nl_text_to_switch(const char *text, bool *is_on);

/* The same of this process's environment variable. If that is neither on nor off, `usually` is the answer. */
bool nl_variable_is_on(const char *name, bool usually);

/* Unless NESTLOG is off. */
bool nl_is_switched_on(void);

bool nl_asks_for_memory(void);

/* Whether NESTLOG_STACKS is set, and not to off; or is not set, and memory is asked for. The library checks its value.
 */
bool nl_asks_for_stacks(void);

/* Whether this process's own NESTLOG_PER_RANK forbids all messages, including those that would bring the settings. */
bool nl_is_per_rank(void);

/* Whether a program that has no MPI has something to record: stacks, files or memory. */
bool nl_records_without_mpi(void);
