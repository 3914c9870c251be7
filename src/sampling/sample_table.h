/* The table of sampled stacks. */
#pragma once

#include "sampling/sample.h"

/* Needs the lock. A sample from before the last reset is left out. So is what the table has no room for, whose time
 * goes to the deepest frame that it has. */
void nl_sample_table_add(const nl_stack_sample *sample);

/* Whether the table has reached its limit. */
bool nl_sample_table_is_full(void);
