#include "recorder/process.h"

#include <assert.h>
#include <pthread.h>

_Alignas(64) _Atomic int64_t nl_epoch = 1;
_Alignas(64) nl_process_state nl_process = {.revision = 1};

int nestlog_inline_is_off;

void nl_process_publish(void)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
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
