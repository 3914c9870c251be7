/* What the kernel has counted of the main thread's CPU time, and of its time in the run queue. */
#pragma once

#include "rawdata/recording.h"

/* Counts from now, for the calling thread if it is the main one, and else for the process's first. */
void nl_cores_start(void);
void nl_cores_stop(void);

/* Needs the lock. */
void nl_cores_reset(void);

/* Safe in a signal handler. Under a clock of the program's, such times have nothing to be held against, and are zero.
 */
nl_core_use nl_cores_read(void);
