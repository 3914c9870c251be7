/* Built twice, with names of one length. So both have their code at the same place, when they are loaded in turn. */
#include <mpi.h>

#include "spin.h"

OWN_FRAME int NAME(void)
{
    return MPI_Barrier(MPI_COMM_SELF) + 1;
}
