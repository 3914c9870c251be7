/* The table of sampled stacks. */
#ifndef NL_RECORD_STACKS_SAMPLES_H
#define NL_RECORD_STACKS_SAMPLES_H

#include "record/stacks/ring.h"

/* Needs the lock. A sample from before the last reset is left out. So is what the table has no room for, whose time
 * goes to the deepest frame that it has. */
void nl_samples_add(const nl_sample *sample);

/* Whether the table has reached its limit. */
bool nl_samples_are_full(void);

#endif
