/* Why something failed, as a status and one line for the user. */
#pragma once

#include "base/buffer.h"
#include "nestlog/record.h"

typedef struct {
    nestlog_status status;
    char text[1020];
} nl_error;

/* The first failure stays, since later ones follow from it. Both return false, for `return nl_fail(...)`. */
bool nl_fail(nl_error *error, nestlog_status status, const char *format, ...) NL_PRINTF(3);

static inline bool nl_fail_memory(nl_error *error)
{
    nl_fail(error, NESTLOG_ERROR_MEMORY, "out of memory");
    return false;
}

/* Prints "nestlog: ..." as one line on stderr, with control characters made visible. */
void nl_warn(const char *format, ...) NL_PRINTF(1);

/* If `fault` holds a failure, prints it, passes it on to `error` and returns false. For work that goes on after one. */
bool nl_warn_of_error(const nl_error *fault, nl_error *error);

/* nl_warn for each line of `lines`, which it takes apart. */
void nl_warn_lines(nl_string *lines);
