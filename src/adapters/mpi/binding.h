/* Arguments that C and Fortran pass in different forms. */
#pragma once

#include <stdint.h>

#include "adapters/mpi/fortran.h"

typedef enum { NL_C, NL_FORTRAN } nl_binding;

/* From 0, for an index that a wait or a test has listed. */
static inline int nl_index_at(nl_binding binding, const void *indices, int i)
{
    if (binding == NL_C)
        return ((const int *)indices)[i];
    return nl_fortran_integer((const MPI_Fint *)indices + i) - nl_fortran.first_index;
}

/* A handle is a pointer in some MPIs and an integer in others. */
static inline size_t nl_handle_hash(uintptr_t handle)
{
    return (size_t)((uint64_t)handle * 0x9E3779B97F4A7C15u >> 32);
}

static inline MPI_Request nl_request_at(nl_binding binding, const void *requests, int i)
{
    return binding == NL_C ? ((const MPI_Request *)requests)[i] : nl_fortran_request((const MPI_Fint *)requests + i);
}

static inline bool nl_is_ignored(nl_binding binding, const void *status)
{
    if (binding == NL_C)
        return status == MPI_STATUS_IGNORE || status == MPI_STATUSES_IGNORE; /* NOLINT(misc-redundant-expression) */
    return nl_fortran_is_ignored(status);
}

/* In Open MPI and MPICH a Fortran status has an integer for each int of C's. */
enum { NL_STATUS_INTEGERS = sizeof(MPI_Status) / sizeof(int) };

/* Room for a status in either language. */
typedef union {
    MPI_Status in_c;
    MPI_Fint in_fortran[NL_STATUS_INTEGERS];
} nl_any_status;

/* `converted` is scratch. */
static inline const MPI_Status *nl_status_at(nl_binding binding, const void *statuses, int i, MPI_Status *converted)
{
    if (binding == NL_C)
        return (const MPI_Status *)statuses + i;
    nl_fortran.status((const MPI_Fint *)statuses + i * NL_STATUS_INTEGERS, converted);
    return converted;
}
