/* Of two threads, the second has four times the work. With "tasks", the first region also makes a task. With
 * "deep", it prints the bytes of stack that each of many nested regions takes. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "spin.h"

OWN_FRAME void kernel(double seconds)
{
    SPIN(seconds);
}

OWN_FRAME int solve(int makes_task)
{
    int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
    {
        if (makes_task) {
#pragma omp task
            kernel(0.001);
        }
        kernel(omp_get_thread_num() ? 0.04 : 0.01);
#pragma omp barrier
        kernel(omp_get_thread_num() ? 0.04 : 0.01);
        threads++;
    }
    return threads;
}

static char *deepest_frame(int depth) /* NOLINT(misc-no-recursion) */
{
    char *frame = __builtin_frame_address(0);
    if (depth) {
#pragma omp parallel
#pragma omp master
        frame = deepest_frame(depth - 1);
    }
    return frame;
}

int main(int argc, char **argv)
{
    int threads = 0;
    MPI_Init(&argc, &argv);
    if (argc > 1 && strcmp(argv[1], "deep") == 0) {
        printf("%td\n", (deepest_frame(100) - deepest_frame(200)) / 100);
        return MPI_Finalize();
    }
    for (int step = 0; step < 5; step++)
        threads += solve(argc > 1 && strcmp(argv[1], "tasks") == 0);
    MPI_Finalize();
    return threads != 10;
}
