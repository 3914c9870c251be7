/* The environment variables that are settings. */
#pragma once

#include "base/buffer.h"

typedef enum {
    NL_SET_SWITCH,
    NL_SET_OUTPUT,
    NL_SET_THRESHOLD,
    NL_SET_DETAIL,
    NL_SET_METRICS,
    NL_SET_SYNC,
    NL_SET_SPOOL,
    NL_SET_STACKS,
    NL_SET_TIMELINE,
    NL_SET_STEP,
    NL_SET_FENCE,
    NL_SET_EXCLUDE,
    NL_SET_DEBUG,
    NL_SET_WITHOUT,
    NL_SET_PER_RANK,
    NL_SET_WATCHDOG,
    NL_SET_IO,
    NL_SET_MEMORY,
    NL_VARIABLES
} nl_variable;

extern const char *const nl_variable_names[NL_VARIABLES];

/* Adds a line for each variable that is none of them and looks like one. Others, such as the NESTLOG_ROOT of a module
 * system, are left alone. */
void nl_variables_check(nl_string *lines);
