/* What is known about each request handle. MPI lets one thread at a time use a request, so only finding an entry has to
 * be safe among threads, and that takes no lock. Entries never move and are never removed: MPI reuses its handles. */
#pragma once

#include <stdatomic.h>

#include "adapters/mpi/pending.h"
#include "adapters/mpi/traffic.h"

/* A receive whose handle went to another request before the wait that finished it had counted it. */
typedef struct nl_orphan {
    uint64_t stamp; /* as in nl_request */
    uint64_t ended; /* the logical time at which the handle was reused */
    struct nl_orphan *next;
} nl_orphan;

typedef struct {
    MPI_Request handle;
    _Atomic uint64_t stamp; /* the logical time of its start, whether it is persistent, and its nl_arrival; or 0 */
    nl_traffic traffic;     /* at each start of a persistent one */
    nl_pending operation;   /* likewise, with a spool */
    _Atomic nl_ticket tickets[2]; /* while it is under way; an exchange has both */
    nl_orphan *orphans;
    _Atomic int orphan_count;
} nl_request;

/* Open-addressed, and at most half full. */
typedef struct nl_request_index {
    size_t mask;
    nl_request *_Atomic *slots;
    struct nl_request_index *outgrown; /* kept, since a thread may still be searching it */
} nl_request_index;

extern nl_request_index *_Atomic nl_request_table;

static inline nl_request *nl_request_find(MPI_Request handle)
{
    const nl_request_index *index = nl_request_table;
    for (size_t slot = nl_handle_hash((uintptr_t)handle);; slot++) {
        nl_request *entry = index->slots[slot & index->mask];
        if (!entry || entry->handle == handle)
            return entry;
    }
}

/* For a handle that was not found. NULL without memory. */
nl_request *nl_request_add(MPI_Request handle);
