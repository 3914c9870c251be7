/* An MPI program that has never heard of nestlog. Threads pass messages to themselves, so that request handles go from
 * one thread to another all the time. It prints a sum over the ranks, and exits with the status it is given. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 3, ROUNDS = 5000 };

static void *talk(void *tag)
{
    for (int round = 0; round < ROUNDS; round++) {
        char out[3] = "", in[8];
        MPI_Request requests[2];
        int is_done;
        MPI_Irecv(in, sizeof in, MPI_CHAR, 0, *(int *)tag, MPI_COMM_SELF, &requests[0]);
        MPI_Test(&requests[0], &is_done, MPI_STATUS_IGNORE);
        MPI_Issend(out, sizeof out, MPI_CHAR, 0, *(int *)tag, MPI_COMM_SELF, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    int provided, rank, sum = 1, tags[THREADS] = {0, 1, 2};
    pthread_t threads[THREADS];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, talk, &tags[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d\n", sum);
    MPI_Finalize();
    return argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
}
