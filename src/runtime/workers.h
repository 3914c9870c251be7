/* A *worker* is a process of Python's multiprocessing. Its parent ends it with a signal or it leaves by _exit, so it
 * writes no report: it records into a spool from its start, and the program makes the profile (worker_reports.h).
 *
 * The report has no owner in a worker, nor in the processes that serve workers. */
#pragma once

#include "runtime/settings.h"

/* Whether this is such a process, and the program that it works for records. */
bool nl_is_for_workers(void);

/* Stands in for every init there. */
void nl_worker_start(void);

/* At its exit, which may come from a signal handler. */
void nl_worker_end(void);

/* With stacks or calls on files, a forked worker starts at once, and nothing of Python's has to tell us of it. */
void nl_watch_for_workers(const nl_settings *settings);

/* The job's name in a worker's spool: a hash of the host, and the process. */
#define NL_WORKER_HOST "%08x-"
#define NL_WORKER_NAME NL_WORKER_HOST "%ld"
