/* The system's times as nanoseconds. All of this is safe in a signal handler. */
#pragma once

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

#define NL_SECOND_NS INT64_C(1000000000)

static inline int64_t nl_timespec_ns(struct timespec time)
{
    return time.tv_sec * NL_SECOND_NS + time.tv_nsec;
}

static inline int64_t nl_timeval_ns(struct timeval time)
{
    return time.tv_sec * NL_SECOND_NS + time.tv_usec * INT64_C(1000);
}

/* In user mode and in the kernel together. */
static inline int64_t nl_processor_ns(const struct rusage *use)
{
    return nl_timeval_ns(use->ru_utime) + nl_timeval_ns(use->ru_stime);
}

/* 0 if the clock cannot be read. */
static inline uint64_t nl_read_ns(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? (uint64_t)nl_timespec_ns(now) : 0;
}

static inline int64_t nl_ns_since_1970(void)
{
    return (int64_t)nl_read_ns(CLOCK_REALTIME);
}
