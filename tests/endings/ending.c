/* ending HOW RANK: after five reductions that rank ends in that way, and the others wait for it. With "hang" all wait,
 * and with "finish" none. RANK may be "all". */
#include <limits.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef IS_MARKED
#include <nestlog.h>
#endif

static int *volatile nowhere;

static void *crash(void *unused)
{
    *nowhere = 1;
    return unused;
}

__attribute__((noinline)) static int overflow(int depth) /* NOLINT(misc-no-recursion) */
{
    volatile char frame[1024] = {(char)depth};
    return depth == INT_MAX ? 0 : overflow(depth + 1) + frame[0];
}

static void end(const char *how)
{
    pthread_t worker;
    if (strcmp(how, "crash") == 0)
        crash(NULL);
    else if (strcmp(how, "crash_on_worker") == 0 && pthread_create(&worker, NULL, crash, NULL) == 0)
        pthread_join(worker, NULL);
    else if (strcmp(how, "overflow") == 0)
        overflow(0);
    else if (strcmp(how, "abort") == 0)
        abort();
    else if (strcmp(how, "mpi_abort") == 0)
        MPI_Abort(MPI_COMM_WORLD, 7);
    else if (strcmp(how, "mpi_error") == 0)
        MPI_Send(how, 1, MPI_CHAR, 9999, 0, MPI_COMM_WORLD);
    else if (strcmp(how, "exit") == 0)
        exit(7);
    else if (strcmp(how, "exit_at_once") == 0)
        _exit(7);
}

int main(int count, char **words)
{
    int rank, sum;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#ifdef IS_MARKED
    nestlog_init(MPI_COMM_WORLD);
    nestlog_begin(nestlog_event("solve"));
    nestlog_begin(nestlog_event("assemble"));
#endif
    for (int i = 0; i < 5; i++)
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        puts("ready");
        fflush(stdout);
    }
    if (strcmp(words[1], "finish") == 0) {
        if (rank == 0)
            getchar();
        return MPI_Finalize();
    }
    if (count > 2 && (strcmp(words[2], "all") == 0 || strtol(words[2], NULL, 10) == rank))
        end(words[1]);
    return MPI_Recv(&sum, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
