/* Lists in the spool what is under way, so that a job that hangs can say what each rank waits on. Without a spool all
 * of this costs one test. */
#ifndef NL_ADAPTERS_MPI_PENDING_H
#define NL_ADAPTERS_MPI_PENDING_H

#include "adapters/mpi/peers.h"
#include "recording/mpi_calls.h"

extern nl_recorded_pending *nl_pending_list; /* NULL without a spool */
extern bool nl_threads_share_mpi;

void nl_pending_start(void);

/* A slot's number plus 1; 0 for nothing. */
typedef uint32_t nl_ticket;

/* These describe an operation. One with MPI_PROC_NULL has the kind 0, and is not listed. */
nl_pending nl_sending(MPI_Comm comm, int dest, int tag);
nl_pending nl_receiving(MPI_Comm comm, int source, int tag);

static inline nl_pending nl_meeting(MPI_Comm comm, int which)
{
    return (nl_pending){.kind = NL_PENDING_COLLECTIVE, .peer = NL_ANY, .tag = which, .members = nl_members(comm)};
}

static inline nl_pending nl_other_operation(void)
{
    return (nl_pending){.kind = NL_PENDING_OTHER, .peer = NL_NOT_KNOWN};
}

nl_ticket nl_pending_add(nl_pending operation, bool is_awaited);
void nl_pending_await(nl_ticket ticket, bool is_awaited);
void nl_pending_remove(nl_ticket ticket);

static inline void nl_pending_leave(const nl_ticket *ticket)
{
    if (*ticket)
        nl_pending_remove(*ticket);
}

/* For a request. The operation is worked out only if it is needed. */
#define NL_IF_LISTED(operation) (nl_pending_list ? (operation) : (nl_pending){0})

/* For a blocking call, until the wrapper is left. */
#define NL_AWAIT(name, operation)                                             \
    const nl_ticket name __attribute__((cleanup(nl_pending_leave), unused)) = \
        nl_pending_list ? nl_pending_add(operation, true) : 0

/* The number of MPI_Finalize among the collectives; table/rows.py gives the others theirs. */
enum { NL_FINALIZING = 0 };

#endif
