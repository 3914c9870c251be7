/* Spends processor time in the function that uses it, and nearly none in others. */
#ifndef SPIN_H
#define SPIN_H

#include <time.h>

static inline double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#define SPIN(seconds)                                                        \
    for (double end = thread_seconds() + (seconds); thread_seconds() < end;) \
        for (volatile int turn = 0; turn < 100000; turn++)                   \
    continue

#define OWN_FRAME __attribute__((noinline, visibility("default")))

#endif
