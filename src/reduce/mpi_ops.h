/* What the library needs of MPI, in terms that hold for every family. mpi/mpi_ops.c is compiled once for each. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "loader/family.h"

/* An MPI_Comm as it arrives in a register: a pointer, or an integer with anything above it. No family has a handle 0.
 */
typedef uintptr_t nl_comm_handle;

/* Those that return an int return MPI's code, which is 0 for success. */
typedef struct {
    bool (*bind)(const nl_mpi *mpi);
    void (*explain)(int code, char *text, size_t size);
    bool (*has_started)(void), (*has_finished)(void);
    int (*hook_finalize)(void (*hook)(void));

    nl_comm_handle (*world)(void);
    bool (*is_null)(nl_comm_handle comm);
    int (*is_inter)(nl_comm_handle comm, bool *answer);
    void (*locate)(nl_comm_handle comm, int *rank, int *size);
    int (*translate)(nl_comm_handle from, int rank, nl_comm_handle to); /* the rank there, or -1 */
    bool (*holds_all)(nl_comm_handle whole, nl_comm_handle part);

    /* A communicator of the same ranks, whose errors are returned. With `may_be_alone`, some ranks may never make this
     * call, and it must not match a collective of theirs; the program must have no receive pending. */
    int (*make_own)(nl_comm_handle comm, bool may_be_alone, nl_comm_handle *own);
    void (*abort)(nl_comm_handle comm, int status);
    void (*release)(nl_comm_handle own);

    int (*barrier)(nl_comm_handle comm);
    int (*broadcast)(nl_comm_handle comm, void *bytes, int size, int root);
    int (*minimum)(nl_comm_handle comm, int own, int *least);
    int (*send)(nl_comm_handle comm, void *bytes, int size, int peer);
    int (*receive)(nl_comm_handle comm, void *bytes, int size, int peer);
} nl_mpi_ops;
