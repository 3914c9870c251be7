/* The locks of a process. A thread may take one that it holds already: calls nest, and a signal handler may
 * interrupt us and then exit or finalize. */
#pragma once

#include <stdbool.h>

/* In the order in which they are taken. */
typedef enum {
    NL_LIFECYCLE_LOCK, /* held through a whole init or finalize, and while we look for MPI */
    NL_METADATA_LOCK,  /* so that no snapshot sees half a value; holds up no thread that records */
    NL_PROCESS_LOCK,   /* guards nl_process, the store and the registry; never taken for a path that was seen before */
    NL_HEAP_LOCK,      /* guards the samples of the heap; its holder neither allocates nor waits */
    NL_LOCKS
} nl_lock_kind;

void nl_lock_take(nl_lock_kind kind);
void nl_lock_release(nl_lock_kind kind);

/* For a thread that the lock's holder may be waiting for, and for one that must not be kept from exiting. */
bool nl_lock_take_within(nl_lock_kind kind, int milliseconds);

static inline bool nl_lock_take_within_a_second(nl_lock_kind kind)
{
    return nl_lock_take_within(kind, 1000);
}

/* In a forked child. */
void nl_locks_forget_other_threads(void);

/* Whether the calling thread has it. */
bool nl_lock_is_held(nl_lock_kind kind);

/* The process's lock, which is "the lock" wherever a comment names no other. */
void nl_lock(void);
void nl_unlock(void);
