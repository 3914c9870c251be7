/* A line on a terminal that says how far the reading has come, once it has taken a second. */
#pragma once

#include <stdbool.h>

/* Whether it is time for the next line. It never is if standard error is no terminal. */
bool nl_progress_is_due(void);

/* In place of the last. The text must be fit for a terminal. */
void nl_progress_show(const char *text);

/* Erases it, as must be done before any other output. */
void nl_progress_end(void);
