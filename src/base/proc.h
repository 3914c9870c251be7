/* What the kernel says of this process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The number after a title, such as "Threads", in /proc/self/status. False if it cannot be read. */
bool nl_proc_status(const char *title, int64_t *value);
