#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#include "recorder/clock.h"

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

void print_result(const char *name, double value, const char *unit, double target, const char *aside)
{
    char verdict[64] = "";
    if (target != 0)
        snprintf(verdict, sizeof verdict, "%s %g: %s", target > 0 ? "at most" : "at least", fabs(target),
                 (target > 0 ? value <= target : value >= -target) ? "met" : "MISSED");
    printf("%-46s %8.2f %-9s %-22s %s\n", name, value, unit, verdict, aside);
    fflush(stdout);
}

void print_ratios(const workload *workloads, int count)
{
    for (const workload *each = workloads + 1; each < workloads + count; each++) {
        char aside[64];
        snprintf(aside, sizeof aside, "%.1f ns / %.1f ns", each->best_ns, workloads->best_ns);
        print_result(each->name, each->best_ns / workloads->best_ns, "x floor", each->target, aside);
    }
}
