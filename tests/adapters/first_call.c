/* Makes the collective that its argument names as its first call, and prints the sum of what it got. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, got[4] = {0};
    MPI_Comm made = MPI_COMM_NULL;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int own[2] = {100 + rank, 1};
    if (strcmp(argv[1], "allgather") == 0)
        MPI_Allgather(own, 2, MPI_INT, got, 2, MPI_INT, MPI_COMM_WORLD);
    else if (strcmp(argv[1], "allreduce") == 0)
        MPI_Allreduce(own, got, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    else if (strcmp(argv[1], "split") == 0)
        MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &made);
    else
        MPI_Comm_dup(MPI_COMM_WORLD, &made);
    if (made != MPI_COMM_NULL)
        MPI_Allreduce(own, got, 2, MPI_INT, MPI_SUM, made);
    printf("%d\n", got[0] + got[1] + got[2] + got[3]);
    fflush(stdout);
    return MPI_Finalize();
}
