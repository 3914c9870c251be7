#pragma once

#include "base/error.h"

/* Sets the text of nestlog_last_error, and returns `status`. */
nestlog_status nl_set_error(nestlog_status status, const char *format, ...) NL_PRINTF(2);

/* The same for an nl_error, if it holds one. */
nestlog_status nl_set_error_from(const nl_error *error);
