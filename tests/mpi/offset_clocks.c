/* Each rank's system clock is two hours ahead of the one before, and runs faster by a part in ten thousand. */
#include <nestlog.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int rank;

__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now)
{
    int failed = (int)syscall(SYS_clock_gettime, clock, now);
    if (failed || clock != CLOCK_MONOTONIC)
        return failed;
    long long ns = now->tv_sec * 1000000000LL + now->tv_nsec;
    ns += rank * (7200000000000 + ns / 10000);
    *now = (struct timespec){.tv_sec = ns / 1000000000, .tv_nsec = ns % 1000000000};
    return 0;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    nestlog_init(MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    usleep(200000);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
