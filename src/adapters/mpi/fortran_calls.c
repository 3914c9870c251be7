/* The Fortran entry points that do not lead to the C ones: all of Open MPI's, and those of MPICH's mpi_f08 that take
 * no buffer. Each forwards to MPI's Fortran routine, because only that knows Fortran's MPI_BOTTOM and strings.
 * It is the routine of the same name: MPICH spells the PMPI twins its own way, and Open MPI 5.0 lacks one. */
#include "adapters/mpi/call.h"
#include "adapters/mpi/requests.h"
#include "adapters/symbols.h"

#define NL_ALIAS(spelling, symbol) NL_EXPORT __typeof__(symbol) spelling __attribute__((alias(#symbol)))

static void after_init(MPI_Fint code, MPI_Fint *error)
{
    if (code == MPI_SUCCESS)
        nl_call_start();
    if (error)
        *error = code;
}

/* MPI_Pcontrol has an error argument in some libraries only, so whatever is in its place is passed on unread. */
#define STEERING_CALLS(suffix)                                                                      \
    NL_EXPORT void mpi_init##suffix(MPI_Fint *error)                                                \
    {                                                                                               \
        NL_FIND_REAL(mpi_init##suffix);                                                             \
        MPI_Fint code = MPI_SUCCESS;                                                                \
        real(&code);                                                                                \
        after_init(code, error);                                                                    \
    }                                                                                               \
    NL_EXPORT void mpi_init_thread##suffix(MPI_Fint *required, MPI_Fint *provided, MPI_Fint *error) \
    {                                                                                               \
        NL_FIND_REAL(mpi_init_thread##suffix);                                                      \
        MPI_Fint code = MPI_SUCCESS;                                                                \
        real(required, provided, &code);                                                            \
        after_init(code, error);                                                                    \
    }                                                                                               \
    NL_EXPORT void mpi_pcontrol##suffix(MPI_Fint *level, MPI_Fint *error)                           \
    {                                                                                               \
        NL_FIND_REAL(mpi_pcontrol##suffix);                                                         \
        nl_call_control(*level);                                                                    \
        real(level, error);                                                                         \
    }

STEERING_CALLS(_f08_)

#ifdef OPEN_MPI
#define OTHER_SPELLINGS(lower, upper) \
    NL_ALIAS(lower##__, lower##_);    \
    NL_ALIAS(upper, lower##_)

STEERING_CALLS(_)
OTHER_SPELLINGS(mpi_init, MPI_INIT);
OTHER_SPELLINGS(mpi_init_thread, MPI_INIT_THREAD);
OTHER_SPELLINGS(mpi_pcontrol, MPI_PCONTROL);

/* Open MPI's MPI_IN_PLACE is the address of this common block. */
extern MPI_Fint mpi_fortran_in_place_ __attribute__((weak));
#define nl_fortran_is_in_place(buffer) ((buffer) == &mpi_fortran_in_place_)
#endif

#include "wrappers_FORTRAN.inc"
