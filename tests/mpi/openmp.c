/* Four OpenMP threads attach in "assemble" and each run "kernel" for a second of their own clock. Later, in a stage,
 * they run it again after giving that place up. */
#include <nestlog.h>

static _Thread_local uint64_t clock_ns;

static uint64_t read_clock(void *unused)
{
    (void)unused;
    return clock_ns;
}

static void run_kernel_under(nestlog_place place)
{
#pragma omp parallel num_threads(4)
    {
        nestlog_attach(place);
        NESTLOG_SCOPE("kernel");
        clock_ns += 1000000000;
    }
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    nestlog_set_clock(read_clock, NULL);
    nestlog_init(MPI_COMM_WORLD);
    {
        NESTLOG_SCOPE("assemble");
        run_kernel_under(nestlog_here());
    }
    nestlog_begin(nestlog_stage("solve"));
    run_kernel_under(0);
    nestlog_end(nestlog_stage("solve"));
    return MPI_Finalize();
}
