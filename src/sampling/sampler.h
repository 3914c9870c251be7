/* Starts and stops the sampling, and makes rounds of the threads on the library's own. */
#pragma once

#include <stdbool.h>

/* Samples so many times a second from now on, or not at all for 0. NULL, or the reason why it cannot.
 *
 * With `on_first_work`, it leaves out its thread. That function is called as in first_work.h, and must then start it.
 */
const char *nl_sampler_set(int rate, void (*on_first_work)(void));
void nl_sampler_start_thread(void);

/* Puts the samples so far in the table. */
void nl_sampler_collect(void);

/* While it is held, later samples wait in their threads' buffers. */
void nl_sampler_hold(bool holds);

/* A worker that is forked afterwards can start the sampling anew. Starting it calls this too. */
void nl_sampler_watch_forks(void);
