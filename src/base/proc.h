/* What the kernel says of this process. */
#ifndef NL_BASE_PROC_H
#define NL_BASE_PROC_H

#include <stdbool.h>
#include <stdint.h>

/* The number after a title, such as "Threads", in /proc/self/status. False if it cannot be read. */
bool nl_proc_status(const char *title, int64_t *value);

#endif
