/* A signal handler may write to a file, and may have interrupted the allocator. So the recording of a call on a file
 * asks before it takes anything from the heap. */
#pragma once

#include <stdbool.h>

/* Set while this thread records the begin or the end of such a call. */
extern _Thread_local volatile bool nl_is_recording_file_call __attribute__((tls_model("initial-exec")));

/* It takes some system calls. */
bool nl_may_be_in_signal_handler(void);

/* False if that is set, and the thread may be in a signal handler. */
bool nl_may_allocate(void);
