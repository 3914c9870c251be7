/* The table of sampled stacks. */
#pragma once

#include "sampling/sample.h"

/* These need the lock. A sample from before the last reset is left out. So is what the table has no room for, whose
 * time goes to the deepest frame that it has. For each nanosecond of the sample, its thread lacked a core for
 * `no_core_share`. */
void nl_sample_table_add(const nl_stack_sample *sample, double no_core_share);

/* The same in two steps, for a thread that stays where it is. The frame is 0 if the sample is left out. */
uint32_t nl_sample_table_find(const nl_stack_sample *sample);
void nl_sample_table_count(uint32_t frame, uint64_t samples, uint64_t ns);

/* Whether the table has reached its limit. */
bool nl_sample_table_is_full(void);
