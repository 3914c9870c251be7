/* Ranks of a communicator or a window, as ranks of MPI_COMM_WORLD. */
#ifndef NL_ADAPTERS_MPI_PEERS_H
#define NL_ADAPTERS_MPI_PEERS_H

#include "adapters/mpi/binding.h"
#include "profile/messages.h"

void nl_peers_start(void);

extern int nl_world_count;

int32_t nl_look_up_peer(MPI_Comm comm, int rank);

/* These give NL_NOT_KNOWN for a rank of another job, and for arguments that MPI will refuse. */
static inline int32_t nl_peer(MPI_Comm comm, int rank)
{
    if (comm != MPI_COMM_WORLD)
        return nl_look_up_peer(comm, rank);
    return rank >= 0 && rank < nl_world_count ? rank : NL_NOT_KNOWN;
}

int32_t nl_target(MPI_Win win, int rank);

nl_range nl_members(MPI_Comm comm);

#endif
