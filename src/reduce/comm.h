/* The ranks of a collective call, on a private communicator, so that our messages never match the program's. */
#pragma once

#include "reduce/program_mpi.h"

typedef struct {
    const nl_mpi_ops *ops; /* NULL for a process on its own, which makes no MPI call */
    nl_comm_handle handle;
    int rank, size;
} nl_comm;

extern const nl_comm nl_alone;

/* The program's own communicator, which is only for asking about. This sends no message. After a failure, and for a
 * null communicator, it is this process alone. */
bool nl_comm_look_at(nl_comm_handle handle, nl_comm *comm, nl_error *error);

/* The rest are collective. This makes a private one of the same ranks, or else it is this process alone. `may_be_alone`
 * is as in mpi_ops.h. */
bool nl_comm_set_up(const nl_comm *given, bool may_be_alone, nl_comm *comm, nl_error *error);
void nl_comm_free(nl_comm *comm);

/* Gives every rank the first rank's bytes. */
void nl_comm_broadcast(const nl_comm *comm, void *bytes, size_t size, nl_error *error);

/* The lowest rank on which `condition` holds, or the size. */
int nl_comm_lowest_rank(const nl_comm *comm, bool condition, nl_error *error);

/* Gives every rank the error of the lowest rank that has one. True if none has. */
bool nl_comm_agree(const nl_comm *comm, nl_error *error);
