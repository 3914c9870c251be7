/* Tells from another thread whether this process stands still. It *moves* if an event other than a poll of MPI ends, if
 * a poll receives something, if it reads or writes more than a little, or if it or a child computes. What a thread
 * spends inside a call of MPI, or in a loop that only polls, is not computing. In doubt, it moves. */
#pragma once

#include <stdint.h>

#include "base/array.h"

/* What a thread had done by one look. */
typedef struct {
    uint64_t progress, polls, poll_ticks, cpu_ns, sleeps;
    bool is_waiting, is_polling;
} nl_thread_look;

/* It starts as zero, and one thread uses it. */
typedef struct {
    uint64_t still_ns;   /* for how long it has not moved */
    bool is_outside_mpi; /* its main thread neither waits nor polls */

    double work_ns;    /* in that time */
    uint64_t io_bytes; /* when it last moved */
    uint64_t looked_ns, cpu_ns;
    NL_ARRAY(nl_thread_look) threads;
} nl_stillness;

/* Of the time since the last look at most `longest_ns` count, so that a job which was suspended has not stood still. */
void nl_stillness_look(nl_stillness *stillness, uint64_t longest_ns);
