/* The library's one thread, which exists only while it has a job: a spool, sampling, periodic saves or the watchdog. It
 * takes none of the program's signals, and ends by itself when all of the program's threads have. */
#pragma once

#include <stdint.h>

/* Has `beat` called after pauses of at most this long, and shorter at first. Returns 0 or an errno. */
int nl_heartbeat_start(void (*beat)(void), long pause_ns);

/* When this returns `beat` is not running, and if it was the last, the thread has ended. */
void nl_heartbeat_stop(void (*beat)(void));

/* From inside a beat: has `extra` called once at this time of CLOCK_MONOTONIC, beside the beats. It may ask again. */
void nl_heartbeat_also_call(void (*extra)(void), uint64_t due_ns);

/* In a forked child, which has no such thread. */
void nl_heartbeat_forget(void);
