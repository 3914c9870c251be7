/* The most memory that this process has had resident, as the kernel counts it, and how much its host allows. */
#pragma once

#include "rawdata/recording.h"

/* Until this is called in a process, all is unknown. */
void nl_resident_start(void);

/* The peak so far stays, as one from before the recording. */
void nl_resident_reset(void);

/* The kernel does not say when the peak was, so whoever reads it tells. Safe in a signal handler. */
void nl_resident_note_peak(uint64_t bytes, uint64_t now_ticks);

/* These are safe in a signal handler, and in the process that saves for one. The first is 0 if it is not known. */
uint64_t nl_resident_peak_bytes(void);
nl_memory_use nl_resident_read(uint64_t now_ticks);
