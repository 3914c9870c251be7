#include "timing.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "arch/arch.h"

static double read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

double now_ns(void)
{
    return read_ns(CLOCK_MONOTONIC);
}

double cpu_ns(void)
{
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
}

void run_floor(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        uint64_t first = nl_cycles(), second = nl_cycles();
        __asm__ volatile("" : : "r"(first), "r"(second));
    }
}

void measure(workload *workloads, int count, int repeats, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        for (workload *each = workloads; each < workloads + count; each++) {
            double start = now_ns();
            each->run(repeats);
            double ns = (now_ns() - start) / repeats;
            each->best_ns = round == 0 ? ns : fmin(each->best_ns, ns);
        }
    }
}

void print_figure(double value, const char *unit, const char *name_format, ...)
{
    va_list arguments;
    va_start(arguments, name_format);
    vprintf(name_format, arguments);
    va_end(arguments);
    printf("\t%f\t%s\n", value, unit);
    fflush(stdout);
}

void print_ratios(const workload *workloads, int count)
{
    for (const workload *each = workloads + 1; each < workloads + count; each++)
        print_figure(each->best_ns / workloads->best_ns, "floors", "%s", each->name);
}
