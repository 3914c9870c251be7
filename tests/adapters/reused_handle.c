/* Waits for 3 bytes, through reusing_tool.c. */
#include <mpi.h>
#include <stddef.h>

int main(void)
{
    int provided;
    char out[3] = "", in[8];
    MPI_Request request;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
    MPI_Irecv(in, 8, MPI_CHAR, 0, 0, MPI_COMM_SELF, &request);
    MPI_Send(out, 3, MPI_CHAR, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
