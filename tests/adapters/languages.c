#include <mpi.h>

void reduce_from_c(void)
{
    int total = 1;
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}
