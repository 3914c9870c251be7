/* A library that calls whichever MPI it is given. The call is a jump, so no return address tells who made it. */
#ifdef HAS_MPI
#include <mpi.h>

int start(void)
{
    return MPI_Init(0, 0);
}

int finish(void)
{
    return MPI_Finalize();
}
#else
#define MPI_COMM_WORLD 0
int MPI_Barrier(void *comm);
#endif

#ifdef IS_WEAK
#pragma weak MPI_Barrier

int meet(void)
{
    return MPI_Barrier ? MPI_Barrier(MPI_COMM_WORLD) : -1;
}
#else
int meet(void)
{
    return MPI_Barrier(MPI_COMM_WORLD);
}
#endif
