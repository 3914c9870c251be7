/* The recorded holders of the heap, and its totals (rawdata/heap.h). */
#pragma once

#include "recorder/process.h"

/* Makes the totals and the metrics, unless that is done, and takes up the process's clock if it has one by now. Needs
 * the lock. False if out of memory. */
bool nl_holders_start(void);

/* The one for this sampled frame, which lies in that event. Needs the lock. Past the limit it is the unknown one. */
nl_recorded_holder *nl_holder_of(uint32_t frame, uint32_t event);

/* The one that stands for the root. */
nl_recorded_holder *nl_unknown_holder(void);
bool nl_holders_are_full(void);

/* The most that all have held at one time, once it has started. */
uint64_t nl_holders_peak_bytes(void);

/* These need NL_HEAP_LOCK. The first counts as allocated. The second gives a block another weight, or 0 as it goes. */
void nl_holder_allocate(nl_recorded_holder *holder, uint64_t weight);
void nl_holder_reweigh(nl_recorded_holder *holder, uint64_t old_weight, uint64_t new_weight);
void nl_holders_set_period(uint64_t bytes);

/* These need the lock. After the first, the peak is what is held now. After the second, nothing is held. */
void nl_holders_reset(void);
void nl_holders_empty(void);
