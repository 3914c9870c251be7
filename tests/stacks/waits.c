/* Functions that wait in the kernel. Each prints its name and the seconds that it took. The argument names a scene. */
#include <alloca.h>
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "spin.h"

#define TIMED(function)                                    \
    do {                                                   \
        double start = MPI_Wtime();                        \
        function();                                        \
        printf("%s %f\n", #function, MPI_Wtime() - start); \
    } while (0)

static int cut_short;

OWN_FRAME void nap(void)
{
    cut_short += usleep(300000) != 0;
}

OWN_FRAME void short_naps(void)
{
    for (int i = 0; i < 200; i++) {
        cut_short += usleep(2000) != 0;
        SPIN(0.0001);
    }
}

OWN_FRAME void child(void)
{
    unsetenv("LD_PRELOAD");                /* which a build with sanitizers could not serve */
    cut_short += system("sleep 0.3") != 0; /* NOLINT(cert-env33-c) */
}

static void *release_later(void *file)
{
    usleep(300000);
    flock(*(int *)file, LOCK_UN);
    return NULL;
}

OWN_FRAME void file_lock(void)
{
    int holder = open("lock", O_WRONLY | O_CREAT, 0600), waiter = open("lock", O_WRONLY);
    pthread_t thread;
    flock(holder, LOCK_EX);
    pthread_create(&thread, NULL, release_later, &holder);
    cut_short += flock(waiter, LOCK_EX) != 0;
    pthread_detach(thread);
}

OWN_FRAME void *sleeper(void *unused)
{
    cut_short += usleep(300000) != 0;
    return unused;
}

OWN_FRAME void join(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, sleeper, NULL);
    cut_short += pthread_join(thread, NULL) != 0;
}

/* --- Frames that only their frame pointer leads out of, over the return addresses of calls that have ended --- */

OWN_FRAME int litter(int depth) /* NOLINT(misc-no-recursion) */
{
    volatile char room[500];
    room[0] = 1;
    return depth ? litter(depth - 1) + room[0] : 0;
}

OWN_FRAME void sleep_in_large_frame(void)
{
    static volatile size_t bytes = 100000;
    char *volatile room = alloca(bytes);
    cut_short += usleep(300000) != 0 || !room;
}

OWN_FRAME void by_name(void)
{
    cut_short += litter(50) != 50;
    sleep_in_large_frame();
    cut_short += litter(0);
}

OWN_FRAME void by_pointer(void)
{
    void (*volatile function)(void) = sleep_in_large_frame;
    cut_short += litter(50) != 50;
    function();
    cut_short += litter(0);
}

OWN_FRAME void jump(void)
{
    sleep_in_large_frame();
}

OWN_FRAME void by_jump(void)
{
    cut_short += litter(50) != 50;
    jump();
    cut_short += litter(0);
}

/* --- Others --- */

OWN_FRAME void *brief_task(void *unused)
{
    SPIN(0.002);
    return unused;
}

static void brief_threads(void)
{
    for (int i = 0; i < 200; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, brief_task, NULL);
        pthread_join(thread, NULL);
    }
}

static void *compete(void *unused)
{
    SPIN(0.4);
    return unused;
}

/* Two threads share a core, and one of them is nearly always in a call on a file. */
static void crowded_reads(void)
{
    static char data[1 << 27]; /* so that a call outlasts its turn on the core */
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    pthread_t thread;
    pthread_create(&thread, NULL, compete, NULL);
    int file = open("data", O_RDWR | O_CREAT, 0600);
    cut_short += ftruncate(file, sizeof data) != 0;
    while (pthread_tryjoin_np(thread, NULL) != 0)
        cut_short += pread(file, data, sizeof data, 0) < 0;
}

OWN_FRAME void write_log(void)
{
    cut_short += usleep(5000) != 0;
}

static void late_rank(void)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 150; step++) {
        SPIN(0.001);
        if (rank == 0)
            write_log();
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (strcmp(argv[1], "kinds") == 0) {
        TIMED(nap);
        TIMED(short_naps);
        TIMED(child);
        TIMED(file_lock);
        TIMED(join);
    } else if (strcmp(argv[1], "frames") == 0) {
        TIMED(by_name);
        TIMED(by_pointer);
        TIMED(by_jump);
    } else if (strcmp(argv[1], "crowded") == 0) {
        crowded_reads();
        TIMED(nap);
    } else if (strcmp(argv[1], "brief") == 0) {
        brief_threads();
    } else {
        late_rank();
    }
    MPI_Finalize();
    return cut_short;
}
