/* stillness SCENE SECONDS: rank 1 does something for that long, and rank 0 waits for it. Without a time it is for ever.
 */
#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double until;
static int token;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void compute_until(double end)
{
    while (now() < end)
        continue;
}

static void *compute_and_send(void *unused)
{
    compute_until(until);
    MPI_Send(&token, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    return unused;
}

static void keep_polling(double end, double working_s, useconds_t sleeping_us)
{
    for (int flag; now() < end;) {
        MPI_Iprobe(0, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
        if (working_s > 0)
            compute_until(now() + working_s);
        if (sleeping_us)
            usleep(sleeping_us);
    }
}

static void write_slowly(void)
{
    static char block[1000];
    FILE *file = tmpfile();
    for (; now() < until; usleep(100000)) {
        fwrite(block, 1, sizeof block, file);
        fflush(file);
    }
    fclose(file);
}

static void poll_in_bursts(void)
{
    while (now() < until) {
        compute_until(now() + 0.01);
        keep_polling(now() + 0.01, 0, 0);
    }
}

/* Its time leaves the process's total when it ends. */
static void outlive_a_child(void)
{
    signal(SIGCHLD, SIG_IGN);
    if (fork() == 0) {
        compute_until(until);
        _exit(0);
    }
    wait(NULL);
    compute_until(now() + 2);
}

static void act(const char *scene)
{
    pthread_t worker;
    if (strcmp(scene, "deadlock") == 0)
        MPI_Ssend(&token, 1, MPI_INT, 0, 8, MPI_COMM_WORLD);
    if (strcmp(scene, "sleep") == 0)
        pause();
    if (strcmp(scene, "poll") == 0 || strcmp(scene, "sleepy_poll") == 0)
        keep_polling(until, 0, *scene == 's' ? 2000 : 0);
    if (strcmp(scene, "compute") == 0)
        compute_until(until);
    if (strcmp(scene, "compute_and_poll") == 0)
        keep_polling(until, 1e-5, 0);
    if (strcmp(scene, "write") == 0)
        write_slowly();
    if (strcmp(scene, "bursts") == 0)
        poll_in_bursts();
    if (strcmp(scene, "child") == 0)
        outlive_a_child();
    for (; strcmp(scene, "trickle") == 0 && now() < until; usleep(400000))
        MPI_Send(&token, 1, MPI_INT, 0, 6, MPI_COMM_WORLD);
    if (strcmp(scene, "worker") == 0 && pthread_create(&worker, NULL, compute_and_send, NULL) == 0) {
        MPI_Recv(&(int){0}, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        pthread_join(worker, NULL);
    }
    MPI_Send(&token, 1, MPI_INT, 0, 7, MPI_COMM_WORLD);
}

static void poll_for_the_last(void)
{
    for (MPI_Status status = {0}; status.MPI_TAG != 7;) {
        MPI_Request request;
        MPI_Irecv(&token, 1, MPI_INT, 1, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
        for (int is_done = 0; !is_done;)
            MPI_Test(&request, &is_done, &status); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    }
}

int main(int count, char **words)
{
    int rank, threading;
    MPI_Init_thread(&count, &words, strcmp(words[1], "worker") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    until = count > 2 ? now() + strtod(words[2], NULL) : INFINITY;
    if (rank == 1)
        act(words[1]);
    else if (rank == 0 && strcmp(words[1], "trickle") == 0)
        poll_for_the_last();
    else if (rank == 0)
        MPI_Recv(&token, 1, MPI_INT, 1, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
