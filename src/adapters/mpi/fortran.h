/* Arguments as Fortran passes them, all by address. */
#pragma once

#include "loader/mpi/pmpi.h"

#ifdef NL_HAS_STANDARD_ABI
typedef int MPI_Fint; /* the standard ABI has none: its Fortran leads to the C functions, which are wrapped */
#endif

/* Looks up what the rest of this file needs, unless that is done. False, after one line, if the program's Fortran
 * integers are not of the size that this build has. */
bool nl_fortran_learn(const nl_mpi *mpi);

extern struct nl_fortran_side {
    MPI_Comm (*comm)(MPI_Fint); /* these five are NULL where a handle is its own integer */
    MPI_Datatype (*type)(MPI_Fint);
    MPI_Op (*op)(MPI_Fint);
    MPI_Request (*request)(MPI_Fint);
    MPI_Win (*win)(MPI_Fint);
    MPI_File (*file)(MPI_Fint); /* NULL in an MPI without files */
    int (*status)(const MPI_Fint *, MPI_Status *);
    /* Variables that hold the addresses, which MPICH sets late; or NULL. A private library may have its own. */
    void *const *ignored_statuses[8];
    const void *in_place[2]; /* Open MPI's common block, of which a private library may have its own */
    int first_index;         /* that a wait or a test gives to the first request */
} nl_fortran;

static inline int nl_fortran_integer(const void *argument)
{
    return (int)*(const MPI_Fint *)argument;
}

#ifdef MPICH
#define NL_FROM_FORTRAN(member, type, argument) ((type)nl_fortran_integer(argument))
#else
#define NL_FROM_FORTRAN(member, type, argument) nl_fortran.member(nl_fortran_integer(argument))
#endif

#define nl_fortran_comm(argument) NL_FROM_FORTRAN(comm, MPI_Comm, argument)
#define nl_fortran_type(argument) NL_FROM_FORTRAN(type, MPI_Datatype, argument)
#define nl_fortran_op(argument) NL_FROM_FORTRAN(op, MPI_Op, argument)
#define nl_fortran_win(argument) NL_FROM_FORTRAN(win, MPI_Win, argument)
#define nl_fortran_request(argument) NL_FROM_FORTRAN(request, MPI_Request, argument)

static inline MPI_File nl_fortran_file(const void *argument)
{
    return nl_fortran.file ? nl_fortran.file(nl_fortran_integer(argument)) : NULL;
}

/* A descriptor starts with the buffer's address, in the standard's form and in each compiler's own. */
static inline bool nl_fortran_is_in_place(const void *buffer, bool is_descriptor)
{
    const void *address = is_descriptor ? *(const void *const *)buffer : buffer;
    return address && (address == nl_fortran.in_place[0] || address == nl_fortran.in_place[1]);
}

static inline bool nl_fortran_is_ignored(const void *status)
{
    for (size_t i = 0; i < sizeof nl_fortran.ignored_statuses / sizeof *nl_fortran.ignored_statuses; i++)
        if (nl_fortran.ignored_statuses[i] && status == *nl_fortran.ignored_statuses[i])
            return true;
    return false;
}
