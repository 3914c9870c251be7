/* Ids for places in the code, native or Python. Not for a signal handler. */
#pragma once

#include "recorder/process.h"

/* Needs the lock. 0 if out of memory, or if the address is in no library. */
nestlog_id nl_address_id(uintptr_t address);
