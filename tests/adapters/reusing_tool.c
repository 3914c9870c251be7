/* A wait finishes a receive, and before it has returned, another request gets the same handle and is finished too.
 * Threads do that by chance. Here a second PMPI tool, which lies between the adapter and MPI, does it every time. */
#include <mpi.h>
#include <pthread.h>

static void *reuse(void *unused)
{
    char out[100] = "", in[100];
    MPI_Request requests[2];
    MPI_Issend(out, 100, MPI_CHAR, 0, 1, MPI_COMM_SELF, &requests[0]);
    MPI_Irecv(in, 100, MPI_CHAR, 0, 1, MPI_COMM_SELF, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    return unused;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    int code = PMPI_Wait(request, status);
    pthread_t other;
    pthread_create(&other, NULL, reuse, NULL);
    pthread_join(other, NULL);
    return code;
}
