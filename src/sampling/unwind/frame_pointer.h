/* The kernel tells where a blocked thread's stack ends, but not what its registers hold. A function with a frame
 * pointer cannot be unwound without that register, so its value is searched for. */
#pragma once

#include "sampling/unwind/unwinder.h"

/* Sets it, if the unwinder's next frame needs it and the search succeeds. For one thread at a time, and not in a signal
 * handler. */
void nl_find_frame_pointer(nl_unwinder *unwinder);
