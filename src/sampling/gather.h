/* Accounts for a thread's time since the last look at it. Its own clock says how long it ran, and the scheduler how
 * long it waited for a core; it slept for the rest. Samples say where: those in its buffer for the first two, and for
 * the third, one that is taken if the look finds it blocked. All of this is for one thread at a time. */
#pragma once

#include <sys/types.h>

#include "rawdata/metadata.h"

/* Forgets every thread, and closes its files. `period_ns` is that of the timers. */
void nl_gather_reset(long period_ns);

/* Our own thread is only checked for its end. */
void nl_gather_all(pid_t our_thread);

/* The main thread's sleeps may be far shorter than a round. Whether it was seen blocked in the last second, and a look
 * at it alone. */
bool nl_main_thread_blocks(void);
void nl_gather_main_thread(void);

/* The time without samples, for this cause, since the last call that returned any. 0 while it is short. */
uint64_t nl_take_unsampled_ns(nl_sampling_gap gap);
