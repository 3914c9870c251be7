/* Lists what is under way, so that a job that hangs can say what each rank waits on. Without a spool or the watchdog,
 * all of this costs one test. */
#pragma once

#include "adapters/mpi/peers.h"
#include "rawdata/mpi_calls.h"

extern nl_recorded_pending *nl_pending_list; /* NULL without either */
extern bool nl_threads_share_mpi;

void nl_pending_start(void);

/* A slot's number plus 1; 0 for nothing. */
typedef uint32_t nl_ticket;

/* As the program gave it. It fits two registers, and is written straight into its slot. */
typedef struct {
    MPI_Comm comm;
    int peer, tag;
} nl_envelope;

typedef struct {
    nl_pending_kind kind; /* 0 for none */
    nl_envelope envelope;
} nl_operation;

static inline nl_operation nl_sending(MPI_Comm comm, int dest, int tag)
{
    return (nl_operation){.kind = dest == MPI_PROC_NULL ? 0 : NL_PENDING_SEND,
                          .envelope = {.comm = comm, .peer = dest, .tag = tag}};
}

static inline nl_operation nl_receiving(MPI_Comm comm, int source, int tag)
{
    return (nl_operation){.kind = source == MPI_PROC_NULL ? 0 : NL_PENDING_RECEIVE,
                          .envelope = {.comm = comm, .peer = source, .tag = tag}};
}

static inline nl_operation nl_meeting(MPI_Comm comm, int which)
{
    return (nl_operation){.kind = NL_PENDING_COLLECTIVE,
                          .envelope = {.comm = comm, .peer = MPI_ANY_SOURCE, .tag = which}};
}

static inline nl_operation nl_other_operation(void)
{
    return (nl_operation){.kind = NL_PENDING_OTHER, .envelope.comm = MPI_COMM_NULL};
}

nl_ticket nl_pending_put(nl_pending_kind kind, nl_envelope envelope, bool is_awaited);

static inline nl_ticket nl_pending_add(nl_operation operation, bool is_awaited)
{
    return operation.kind ? nl_pending_put(operation.kind, operation.envelope, is_awaited) : 0;
}

/* For a persistent request, which may outlive its communicator. */
nl_pending nl_pending_describe(nl_operation operation);
nl_ticket nl_pending_add_described(const nl_pending *described);

/* From now on a transfer may be on its way that is not listed: a buffered send, or a request that was freed. */
void nl_pending_lose_track(void);

void nl_pending_await(nl_ticket ticket, bool is_awaited);
void nl_pending_remove(nl_ticket ticket);

static inline void nl_pending_leave(const nl_ticket *ticket)
{
    if (*ticket)
        nl_pending_remove(*ticket);
}

/* For a blocking call, until the wrapper is left. */
#define NL_AWAIT(name, operation)                                             \
    const nl_ticket name __attribute__((cleanup(nl_pending_leave), unused)) = \
        nl_pending_list ? nl_pending_add(operation, true) : 0

/* The number of MPI_Finalize among the collectives; table/rows.py gives the others theirs. */
enum { NL_FINALIZING = 0 };
