/* Gives every thread a timer on its own processor time, and empties their rings into the table. */
#pragma once

/* Samples so many times a second from now on, or not at all for 0. NULL, or the reason why it cannot. */
const char *nl_sampler_set(int rate);

/* Puts the samples so far in the table. */
void nl_sampler_collect(void);
