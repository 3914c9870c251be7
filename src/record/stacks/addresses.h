/* Ids for places in the code. Neither call is for a signal handler. */
#ifndef NL_RECORD_STACKS_ADDRESSES_H
#define NL_RECORD_STACKS_ADDRESSES_H

#include "record/process.h"

/* Both need the lock, and give 0 if out of memory. The first also does if the address is in no library. */
nestlog_id nl_address_id(uintptr_t address);
nestlog_id nl_not_unwound_id(void);

#endif
