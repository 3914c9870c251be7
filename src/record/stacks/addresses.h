/* Ids for places in the code. Not for a signal handler. */
#ifndef NL_RECORD_STACKS_ADDRESSES_H
#define NL_RECORD_STACKS_ADDRESSES_H

#include "record/process.h"

/* Needs the lock. 0 if out of memory, or if the address is in no library. */
nestlog_id nl_address_id(uintptr_t address);

#endif
