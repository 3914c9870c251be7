/* Of two threads, the second has four times the work. With "tasks", the first region also makes a task. */
#include <mpi.h>
#include <omp.h>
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

int main(int argc, char **argv)
{
    int threads = 0;
    MPI_Init(&argc, &argv);
    for (int step = 0; step < 5; step++)
        threads += solve(argc > 1 && strcmp(argv[1], "tasks") == 0);
    MPI_Finalize();
    return threads != 10;
}
