/* NESTLOG_MEMORY: the calls that allocate and free. Each goes on to whichever allocator the program has. */
#pragma once

#include <stdbool.h>

/* NULL, or the reason why it cannot. Needs NL_LIFECYCLE_LOCK. */
const char *nl_heap_hooks_start(bool wants_callers);
void nl_heap_hooks_stop(void);
