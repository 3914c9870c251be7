/* Redirects the calls by which a process ends without its exit handlers, and those that would find our signal handler.
 * Each then goes on to where it would have gone. */
#pragma once

#include "rawdata/ending.h"

/* For good, and in libraries that are loaded later too. `listener` is called before the process ends, perhaps in a
 * signal handler or in a child. */
void nl_hooks_set(void (*listener)(nl_ending_cause cause));
