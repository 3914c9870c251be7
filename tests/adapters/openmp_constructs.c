/* Many of OpenMP's constructs, many times over. It prints a sum of what they did. An argument adds those for devices.
 */
#include <omp.h>
#include <stdio.h>

static long total;

static void count(void)
{
#pragma omp atomic
    total++;
}

static void loops(void)
{
    long sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
    for (int i = 0; i < 20; i++)
        sum += i;
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < 20; i++)
        count();
#pragma omp parallel for ordered schedule(static, 1)
    for (int i = 0; i < 8; i++) {
#pragma omp ordered
        sum = 2 * sum + i;
    }
    total += sum;
}

static void sections(void)
{
#pragma omp parallel sections
    {
#pragma omp section
        count();
#pragma omp section
        count();
    }
    count();
}

static void singles(void)
{
#pragma omp parallel
    {
        int value = 0;
#pragma omp single copyprivate(value)
        value = 3;
#pragma omp critical
        total += value;
    }
    count();
}

static void tasks(void)
{
#pragma omp parallel
#pragma omp master
    {
        for (int i = 0; i < 5; i++) {
#pragma omp task depend(inout : total)
            count();
        }
#pragma omp taskwait
#pragma omp taskloop
        for (int i = 0; i < 9; i++)
            count();
    }
    count();
}

static void inner(void)
{
#pragma omp parallel num_threads(2)
    count();
    count();
}

static void nested(void)
{
    void (*volatile function)(void) = inner;
#pragma omp parallel num_threads(2)
    function();
    count();
}

static void serial(void)
{
#pragma omp parallel if (total < 0)
    {
        count();
#pragma omp barrier
    }
    count();
}

static void cancelled(void)
{
#pragma omp parallel
    {
#pragma omp cancel parallel if (omp_get_thread_num() == 1)
#pragma omp barrier
    }
    count();
}

/* On the host. LLVM's runtime gives the second to a team of its own. GCC's code needs GCC's runtime for them. */
static void offloaded(void)
{
#ifdef __clang__
#pragma omp teams num_teams(2) thread_limit(2)
#pragma omp distribute parallel for
    for (int i = 0; i < 8; i++)
        count();
#pragma omp target nowait map(total)
    total++;
#pragma omp taskwait
#endif
}

int main(int argc, char **argv)
{
    (void)argv;
    void (*volatile functions[])(void) = {loops, sections, singles, tasks, nested, serial, cancelled};
    omp_set_max_active_levels(2);
    for (int round = 0; round < 20; round++)
        for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
            functions[i]();
    if (argc > 1)
        offloaded();
    printf("%ld\n", total);
}
