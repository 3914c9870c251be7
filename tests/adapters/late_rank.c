/* Rank 1 enters a reduction 3 s after rank 0, on a clock that the two share and only rank 1 moves. */
#include <nestlog.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

static struct {
    _Atomic uint64_t now_ns;
    _Atomic bool is_waited_for;
} * shared;

static bool is_about_to_wait;

static uint64_t read_clock(void *unused)
{
    (void)unused;
    uint64_t now_ns = shared->now_ns;
    if (is_about_to_wait)
        shared->is_waited_for = true;
    return now_ns;
}

int main(int argc, char **argv)
{
    int rank, unit, sum = 1;
    MPI_Aint size;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate_shared(sizeof *shared, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, &window);
    shared->now_ns = 0;
    shared->is_waited_for = false;
    MPI_Win_shared_query(window, 0, &size, &unit, &shared);
    MPI_Barrier(MPI_COMM_WORLD);
    nestlog_set_clock(read_clock, NULL);

    nestlog_begin(nestlog_event("step"));
    is_about_to_wait = rank == 0;
    if (rank == 1) {
        while (!shared->is_waited_for)
            sched_yield();
        shared->now_ns = 3000000000;
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    nestlog_end(nestlog_event("step"));

    nestlog_view(MPI_COMM_WORLD, "ranks-csv:late.csv");
    nestlog_set_clock(NULL, NULL);
    MPI_Win_free(&window);
    return MPI_Finalize();
}
