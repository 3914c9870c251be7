/* Never ends. Seven ranks hang in different ways; see test_messages.py. */
#include <nestlog.h>
#include <pthread.h>
#include <unistd.h>

static int data;

static void *work(void *unused)
{
    nestlog_begin(nestlog_event("task"));
    pause();
    return unused;
}

int main(int argc, char **argv)
{
    int rank, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm pair;
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, -rank, &pair);
    MPI_Request requests[300];
    for (int i = 0; i < 300; i++) /* more than the list holds, and all of them end */
        MPI_Irecv(&data, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]);
    for (int i = 0; i < 300; i++)
        MPI_Send(&data, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
    MPI_Waitall(300, requests, MPI_STATUSES_IGNORE);
    if (rank == 0) {
        MPI_Recv(&data, 1, MPI_INT, 1, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Ssend(&data, 1, MPI_INT, 0, 8, MPI_COMM_WORLD);
    } else if (rank == 2) {
        MPI_Allreduce(MPI_IN_PLACE, &data, 1, MPI_INT, MPI_SUM, pair);
    } else if (rank == 3) {
        pthread_create(&(pthread_t){0}, NULL, work, NULL);
        nestlog_begin(nestlog_event("solve"));
        nestlog_begin(nestlog_event("assemble"));
        pause();
    } else if (rank > 4) { /* each may yet get a message whose request was freed */
        MPI_Issend(&data, 1, MPI_INT, 11 - rank, 1, MPI_COMM_WORLD, &requests[0]);
        MPI_Request_free(&requests[0]);
        MPI_Recv(&data, 1, MPI_INT, 11 - rank, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv_init(&data, 1, MPI_INT, 3, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
        MPI_Start(&requests[0]);
        MPI_Irecv(&data, 1, MPI_INT, 0, 5, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    return 1;
}
