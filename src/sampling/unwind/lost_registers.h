/* The kernel tells where a blocked thread's stack ends, but not what its registers hold. A function cannot be unwound
 * without its frame pointer if it has one, nor without the link register if it has left its return address there. So
 * their values are searched for. */
#pragma once

#include "sampling/unwind/unwinder.h"

/* Sets those that the unwinder's next frame needs, if the search succeeds. For one thread at a time, and not in a
 * signal handler. */
void nl_find_lost_registers(nl_unwinder *unwinder);
