/* Regions that are the last act of a function and of another region, which an optimising compiler starts by a jump.
 * With "pause", they run again after the runtime has been shut down. */
#include <omp.h>
#include <string.h>

static _Atomic int threads;

__attribute__((noinline)) void nested(void)
{
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(2)
    threads++;
}

int main(int argc, char **argv)
{
    omp_set_max_active_levels(2);
    nested();
    if (argc > 1 && strcmp(argv[1], "pause") == 0 && omp_pause_resource_all(omp_pause_hard) == 0)
        nested();
    return threads < 4;
}
