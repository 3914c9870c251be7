/* Keeps this process's recording in a file, so that it outlasts any death of the process.
 * Start and remove are called by one thread at a time, inside nl_guest_enter. */
#pragma once

#include "rawdata/spool_file.h"
#include "transform/detail_policy.h"

/* Moves the recording from memory to a new file at `path`, which is told the time every `beat_ns`. Returns 0, or an
 * errno and leaves it in memory. */
int nl_spool_start(const char *path, const nl_spool_job *job, int32_t rank, nl_detail_policy policy, long beat_ns);

/* Writes a copy of the recording so far to an empty file. The caller has filled in the header's state, rank, policy,
 * ending and job. Other threads may go on recording. Safe in a signal handler. Returns 0 or an errno. */
int nl_spool_save(int file, nl_spool_header *header);

bool nl_spool_exists(void);

/* Safe in a signal handler. False unless there is a spool that has all of the recording. */
bool nl_spool_set_ending(nl_ending ending);

/* The rest do nothing without a spool. */
void nl_spool_remove(void);
void nl_spool_forget(void); /* the file stays, as it must if it is a parent's */
void nl_spool_set_state(nl_spool_state state);
void nl_spool_set_threshold(double percent);

/* Stores the time and what the process shares, without waiting for the next heartbeat. Needs the lock. */
void nl_spool_beat_now(void);
