#include "base/locks.h"

#include <assert.h>
#include <pthread.h>
#include <time.h>

#include "base/nanoseconds.h"

static _Alignas(64) pthread_mutex_t locks[NL_LOCKS] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                                       PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

/* We count the nesting ourselves. A recursive mutex would deadlock if the signal came after it was locked and before it
 * had stored its owner. */
static _Thread_local volatile int depths[NL_LOCKS] __attribute__((tls_model("initial-exec")));

void nl_lock_take(nl_lock_kind kind)
{
    if (depths[kind]++ == 0)
        pthread_mutex_lock(&locks[kind]);
}

void nl_lock_release(nl_lock_kind kind)
{
    assert(nl_lock_is_held(kind));
    if (depths[kind] == 1)
        pthread_mutex_unlock(&locks[kind]);
    depths[kind]--;
}

bool nl_lock_take_within(nl_lock_kind kind, int milliseconds)
{
    int64_t due_ns = nl_ns_since_1970() + milliseconds * (NL_SECOND_NS / 1000);
    struct timespec due = {.tv_sec = due_ns / NL_SECOND_NS, .tv_nsec = due_ns % NL_SECOND_NS};
    if (depths[kind]++ > 0 || pthread_mutex_timedlock(&locks[kind], &due) == 0)
        return true;
    depths[kind]--;
    return false;
}

void nl_locks_forget_other_threads(void)
{
    for (int kind = 0; kind < NL_LOCKS; kind++)
        if (!depths[kind])
            pthread_mutex_init(&locks[kind], NULL);
}

bool nl_lock_is_held(nl_lock_kind kind)
{
    return depths[kind] > 0;
}

void nl_lock(void)
{
    nl_lock_take(NL_PROCESS_LOCK);
}

void nl_unlock(void)
{
    nl_lock_release(NL_PROCESS_LOCK);
}
