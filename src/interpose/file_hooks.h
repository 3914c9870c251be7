/* NESTLOG_IO: the C library's calls on descriptors (descriptor_hooks.c) and on streams (stream_hooks.c). */
#pragma once

#include <stdbool.h>

/* The calls stay redirected once they have been on. Needs NL_LIFECYCLE_LOCK. */
void nl_file_hooks_set(bool are_on);
