/* What the kernel says of this process. */
#pragma once

#include <stdint.h>

/* The number after a title, such as "Threads", in a file such as /proc/self/status. 0 if it cannot be read. */
uint64_t nl_proc_number(const char *path, const char *title);
