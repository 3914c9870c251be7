/* `regions LEVELS` nests parallel regions that deep, many times. With 0, one thread of a large team keeps the others
 * waiting. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Atomic long total;

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) void nest(int levels)
{
#pragma omp parallel num_threads(levels == 2 ? 4 : 2)
    if (levels > 1)
        nest(levels - 1);
    else
        total++;
    total++; /* so that the region is no tail call */
}

__attribute__((noinline)) void keep_waiting(void)
{
#pragma omp parallel num_threads(16)
    if (omp_get_thread_num() == 0)
        usleep(4000);
    total++;
}

int main(int argc, char **argv)
{
    int levels = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    omp_set_max_active_levels(3);
    for (int i = 0; i < (levels ? 1000 : 200); i++)
        levels ? nest(levels) : keep_waiting();
    printf("%ld\n", total);
}
