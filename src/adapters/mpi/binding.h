/* Arguments that C and Fortran pass in different forms. */
#ifndef NL_ADAPTERS_MPI_BINDING_H
#define NL_ADAPTERS_MPI_BINDING_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { NL_C, NL_FORTRAN } nl_binding;

/* The index that a wait or a test gives to the first request. */
static inline int nl_first_index(nl_binding binding)
{
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION / 100000 == 400
    (void)binding;
    return 0; /* the mpi_f08 of MPICH 4.0 passes on C's */
#else
    return binding == NL_FORTRAN;
#endif
}

/* A handle is a pointer in some MPIs and an integer in others. */
static inline size_t nl_handle_hash(uintptr_t handle)
{
    return (size_t)((uint64_t)handle * 0x9E3779B97F4A7C15u >> 32);
}

static inline MPI_Request nl_request_at(nl_binding binding, const void *requests, int i)
{
    return binding == NL_C ? ((const MPI_Request *)requests)[i] : PMPI_Request_f2c(((const MPI_Fint *)requests)[i]);
}

static inline bool nl_is_ignored(nl_binding binding, const void *status)
{
    if (binding == NL_C)
        return status == MPI_STATUS_IGNORE || status == MPI_STATUSES_IGNORE; /* NOLINT(misc-redundant-expression) */
#ifdef NL_MPI_F08_STATUS_IGNORE
    if (status == MPI_F08_STATUS_IGNORE || status == MPI_F08_STATUSES_IGNORE)
        return true;
#endif
    return status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE;
}

/* In Open MPI and MPICH a status has the same size in C, mpif.h and mpi_f08. `converted` is scratch. */
static inline const MPI_Status *nl_status_at(nl_binding binding, const void *statuses, int i, MPI_Status *converted)
{
    if (binding == NL_C)
        return (const MPI_Status *)statuses + i;
    PMPI_Status_f2c((const MPI_Fint *)statuses + i * (sizeof(MPI_Status) / sizeof(MPI_Fint)), converted);
    return converted;
}

#endif
