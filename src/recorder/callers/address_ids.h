/* Ids for places in the code. Not for a signal handler. */
#ifndef NL_RECORDER_CALLERS_ADDRESS_IDS_H
#define NL_RECORDER_CALLERS_ADDRESS_IDS_H

#include "recorder/process.h"

/* Needs the lock. 0 if out of memory, or if the address is in no library. */
nestlog_id nl_address_id(uintptr_t address);

#endif
