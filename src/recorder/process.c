#include "recorder/process.h"

#include <pthread.h>
#include <time.h>

_Alignas(64) _Atomic int64_t nl_epoch = 1;
_Alignas(64) nl_process_state nl_process = {.revision = 1};

int nestlog_inline_is_off;

typedef enum { PROCESS, METADATA, LOCKS } lock_kind;

static _Alignas(64) pthread_mutex_t locks[LOCKS] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

/* Above 1 only when a signal handler that interrupted us exits or finalizes, which must not wait for its own thread.
 * A recursive mutex would still do so if it were interrupted before it had noted its owner. */
static _Thread_local volatile int depths[LOCKS] __attribute__((tls_model("initial-exec")));

static void take(lock_kind which)
{
    if (depths[which]++ == 0)
        pthread_mutex_lock(&locks[which]);
}

static void release(lock_kind which)
{
    if (depths[which] == 1)
        pthread_mutex_unlock(&locks[which]);
    depths[which]--;
}

void nl_lock(void)
{
    take(PROCESS);
}

bool nl_lock_within_a_second(void)
{
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec++;
    bool is_taken = pthread_mutex_timedlock(&locks[PROCESS], &due) == 0;
    depths[PROCESS] += is_taken;
    return is_taken;
}

void nl_unlock(void)
{
    release(PROCESS);
}

void nl_lock_metadata(void)
{
    take(METADATA);
}

void nl_unlock_metadata(void)
{
    release(METADATA);
}

void nl_process_publish(void)
{
    nl_process.revision++;
    nl_epoch++;
}

void nl_switch(bool on)
{
    on &= !nl_process.is_forked;
    __atomic_store_n(&nestlog_inline_is_off, !on, __ATOMIC_RELAXED);
    if (on)
        nl_epoch &= INT64_MAX;
    else
        nl_epoch |= INT64_MIN;
}

static void retire_child(void)
{
    nl_process.is_forked = true;
    nl_switch(false);
    nl_unlock();
}

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(nl_lock, nl_unlock, retire_child);
}
