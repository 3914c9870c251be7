/* What NESTLOG_DEBUG prints. This file needs only the C library. */
#ifndef NL_BASE_DEBUG_H
#define NL_BASE_DEBUG_H

/* One line on stderr, with the rank and the process, if that variable is on in this process. */
void nl_debug(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
