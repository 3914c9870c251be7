/* What every wrapper does around the real call. */
#pragma once

#include <nestlog/record.h>
#include <stdatomic.h>

#include "rawdata/mpi_calls.h"

typedef struct {
    const char *name;
    _Atomic nestlog_id id; /* 0 until the first call */
} nl_call_event;

/* The event of the call that this thread is in, or 0. While it is set, the calls that MPI makes itself are hidden,
 * among them the C call behind a Fortran one. */
extern _Thread_local nestlog_id nl_open_call __attribute__((tls_model("initial-exec")));

/* What that call has moved. */
extern _Thread_local nl_moved nl_call_moved __attribute__((tls_model("initial-exec")));

enum { NL_CALL_WITHOUT_EVENT = -1 };

nestlog_id nl_call_register(nl_call_event *event);

static inline char nl_call_enter(nl_call_event *event)
{
    nestlog_id id = atomic_load_explicit(&event->id, memory_order_acquire);
    nl_open_call = id = __builtin_expect(id != 0, 1) ? id : nl_call_register(event);
    if (id > 0)
        (nestlog_begin)(id); /* the macro only makes it cheaper while recording is off */
    nl_call_moved = (nl_moved){0};
    return 0;
}

static inline void nl_call_leave(const char *scope)
{
    (void)scope;
    if (nl_open_call > 0)
        nestlog_private_end_call(nl_open_call, &nl_call_moved);
    nl_open_call = 0;
}

/* Until the wrapper is left, which may be by an exception from a callback of the program. */
#define NL_CALL_SCOPE(event) const char scope __attribute__((cleanup(nl_call_leave), unused)) = nl_call_enter(event)
