/* What NESTLOG_DEBUG prints. This file needs only the C library. */
#pragma once

/* One line on stderr, with the rank and the process, if that variable is on in this process. */
void nl_debug(const char *format, ...) __attribute__((format(printf, 1, 2)));
