/* A script has no call of nestlog_init, so whatever it records first stands in for one. Needs the interpreter's lock.
 */
#pragma once

#include <nestlog/adapter.h>

#include "adapters/shared/open_events.h"

extern bool nl_has_started;

/* Without communication: it may happen on any rank, at any moment. */
static inline void nl_start_once(void)
{
    if (__builtin_expect(nl_has_started, 1))
        return;
    nl_has_started = true;
    nestlog_init_without_mpi();
}

/* Generators and coroutines end their events in any order, so an event's id is its key. */
static inline void nl_python_begin(nestlog_id id)
{
    nl_start_once();
    nl_open_event(id, (uintptr_t)id);
}

/* False if it is not open. */
static inline bool nl_python_end(nestlog_id id)
{
    return nl_close_event((uintptr_t)id);
}
