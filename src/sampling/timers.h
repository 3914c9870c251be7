/* Finds the process's threads, and gives each a number and a timer on its own processor time. */
#pragma once

#include <sys/types.h>

#include "rawdata/metadata.h"

typedef struct {
    pid_t id;         /* 0 if no thread has the number */
    uint64_t born_ns; /* on the system's clock; 0 unless it has reported itself */
    bool has_timer;
    nl_sampling_gap gap; /* why not */
} nl_known_thread;

/* For all threads from now on; 0 stops them. */
void nl_timers_set(long period_ns);

/* In a forked child, which has no timers and one thread. */
void nl_timers_forget_all(void);

/* All but the last two are for one thread at a time. */
uint32_t nl_timers_count(void);
nl_known_thread nl_timers_thread(uint32_t number);
void nl_timers_forget(uint32_t number, pid_t ended);

/* Looks for new threads, and for those that can have a timer now. */
void nl_timers_update(void);

/* The calling thread has just started, or is ending. They hold a lock for a few system calls. */
void nl_timers_add_own(void);
void nl_timers_remove_own(void);
