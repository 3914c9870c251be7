/* What every wrapper does around the real call. */
#ifndef NL_ADAPTERS_MPI_CALL_H
#define NL_ADAPTERS_MPI_CALL_H

#include <nestlog.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "adapters/export.h"

typedef struct {
    const char *name;
    _Atomic nestlog_id id; /* 0 until the first call */
} nl_call_event;

extern _Atomic bool nl_mpi_is_watched;
extern bool nl_mpi_wants_sync;

/* Hides the calls that MPI makes itself, among them the C call behind a Fortran one. */
extern _Thread_local bool nl_is_in_call __attribute__((tls_model("initial-exec")));

/* Starts nestlog and the wrappers after a successful MPI_Init, in whichever language. Collective the first time. */
void nl_call_start(void);

/* MPI_Pcontrol. */
void nl_call_control(int level);

nestlog_id nl_call_register(nl_call_event *event);
void nl_call_barrier(MPI_Comm comm);

static inline bool nl_call_is_recorded(void)
{
    return atomic_load_explicit(&nl_mpi_is_watched, memory_order_acquire) && !nl_is_in_call;
}

/* A macro, so that a Fortran handle is converted only when it is needed. */
#define nl_call_sync(comm) (nl_mpi_wants_sync ? nl_call_barrier(comm) : (void)0)

static inline nestlog_id nl_call_enter(nl_call_event *event)
{
    nestlog_id id = atomic_load_explicit(&event->id, memory_order_acquire);
    if (__builtin_expect(!id, 0))
        id = nl_call_register(event);
    nl_is_in_call = true;
    nestlog_begin(id);
    return id;
}

static inline void nl_call_leave(const nestlog_id *id)
{
    nestlog_end(*id);
    nl_is_in_call = false;
}

/* Until the wrapper is left, which may be by an exception from the program's error handler. */
#define NL_CALL_SCOPE(event) \
    const nestlog_id scope __attribute__((cleanup(nl_call_leave), unused)) = nl_call_enter(&event)

#endif
