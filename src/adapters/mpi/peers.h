/* Ranks of a communicator or a window, as ranks of MPI_COMM_WORLD. */
#pragma once

#include <stdatomic.h>

#include "adapters/mpi/binding.h"
#include "rawdata/pending.h"

enum { NL_RECENT = 4, NL_STORED_ABOVE = 1 - NL_NOT_KNOWN };

/* The world ranks of the group that is sent to. It is an attribute of its communicator or window, and is freed with it.
 */
typedef struct {
    int size;
    _Atomic bool knows_members;
    nl_range members;         /* as in nl_pending */
    _Atomic int32_t stored[]; /* a rank in the world plus NL_STORED_ABOVE, or 0; pages that stay 0 take no memory */
} nl_peers;

/* A thread's cache of those tables. MPI reuses a freed handle, so every entry expires when any table is freed. No
 * communicator and window of one MPI have the same handle. */
typedef struct {
    uintptr_t handle;
    uint64_t lifetime;
    nl_peers *table;
} nl_recent_peers;

extern _Atomic uint64_t nl_peers_lifetime;
extern _Thread_local nl_recent_peers nl_recent[NL_RECENT] __attribute__((tls_model("initial-exec")));
extern int nl_world_count;

void nl_peers_start(void);

/* The lifetime grows before MPI frees a handle, so whoever gets that handle again sees it, even by a relaxed load. */
static inline nl_peers *nl_recall(uintptr_t handle)
{
    const nl_recent_peers *slot = &nl_recent[nl_handle_hash(handle) % NL_RECENT];
    bool is_known =
        slot->handle == handle && slot->lifetime == atomic_load_explicit(&nl_peers_lifetime, memory_order_relaxed);
    return is_known ? slot->table : NULL;
}

/* These three give NL_NOT_KNOWN for a rank of another job, and for arguments that MPI will refuse. */
int32_t nl_target(MPI_Win win, int rank);
int32_t nl_look_up_peer(MPI_Comm comm, int rank);

static inline int32_t nl_peer(MPI_Comm comm, int rank)
{
    if (comm == MPI_COMM_WORLD)
        return rank >= 0 && rank < nl_world_count ? rank : NL_NOT_KNOWN;
    const nl_peers *table = nl_recall((uintptr_t)comm);
    int32_t stored =
        table && rank >= 0 && rank < table->size ? atomic_load_explicit(&table->stored[rank], memory_order_relaxed) : 0;
    return stored ? stored - NL_STORED_ABOVE : nl_look_up_peer(comm, rank);
}

int nl_look_up_peer_count(MPI_Comm comm);

/* The size of the group that is sent to. */
static inline int nl_peer_count(MPI_Comm comm)
{
    const nl_peers *table = nl_recall((uintptr_t)comm);
    return table ? table->size : nl_look_up_peer_count(comm);
}

nl_range nl_look_up_members(MPI_Comm comm);

static inline nl_range nl_members(MPI_Comm comm)
{
    if (comm == MPI_COMM_WORLD)
        return (nl_range){.first = 0, .count = nl_world_count, .stride = 1};
    const nl_peers *table = nl_recall((uintptr_t)comm);
    return table && table->knows_members ? table->members : nl_look_up_members(comm);
}
