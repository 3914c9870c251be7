#include "recorder/process.h"

#include <assert.h>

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
    on &= !nl_process.is_retired;
    __atomic_store_n(&nestlog_inline_is_off, !on, __ATOMIC_RELAXED);
    if (on)
        nl_epoch &= INT64_MAX;
    else
        nl_epoch |= INT64_MIN;
}
