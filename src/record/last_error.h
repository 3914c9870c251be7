#ifndef NL_LAST_ERROR_H
#define NL_LAST_ERROR_H

#include "base/error.h"

/* Sets the text of nestlog_last_error, and returns `status`. */
nestlog_status nl_refuse(nestlog_status status, const char *format, ...) NL_PRINTF(2);

/* The same for an nl_error, if it holds one. */
nestlog_status nl_set_last_error(const nl_error *error);

#endif
