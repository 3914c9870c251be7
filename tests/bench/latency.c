/* What a profiler adds to the latency of an 8-byte message between two ranks: ping-pongs through MPI_ and through PMPI_
 * in turn. The argument names the profiler. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "timing.h"

enum { TRIPS = 200, ROUNDS = 400 };

static int rank;

__attribute__((noinline)) static double latency_ns(bool is_wrapped)
{
    __typeof__(MPI_Send) *send = is_wrapped ? MPI_Send : PMPI_Send;
    __typeof__(MPI_Recv) *receive = is_wrapped ? MPI_Recv : PMPI_Recv;
    double message = 0, start = now_ns();
    for (int turn = rank; turn < rank + 2 * TRIPS; turn++) {
        if (turn % 2 == 0)
            send(&message, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD);
        else
            receive(&message, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return (now_ns() - start) / (2 * TRIPS);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[ROUNDS])
{
    qsort(values, ROUNDS, sizeof *values, compare);
    return values[ROUNDS / 2];
}

/* A message's time varies both ways with the state of the caches, so the middle round counts, and not the best. */
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    static double bare[ROUNDS], added[ROUNDS], floors[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        workload floor = {"floor", run_floor};
        measure(&floor, 1, TRIPS, 3);
        floors[round] = floor.best_ns;
        PMPI_Barrier(MPI_COMM_WORLD);
        bare[round] = latency_ns(false);
        added[round] = latency_ns(true) - bare[round];
    }
    if (rank == 0 && argc == 2) {
        print_figure(median(added) / median(floors), "floors", "added to a message by %s", argv[1]);
        print_figure(median(added), "ns", "  which is");
        print_figure(median(bare), "ns", "  on a latency of");
    }
    return MPI_Finalize();
}
