/* What stacks cost: an MPI call and a pair 20 frames deep, and a sample. Run it with NESTLOG_STACKS set. */
#include <nestlog.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "timing.h"

enum { FRAMES = 20, RATE = 250 };

static volatile int sink;
static nestlog_id event;

static void run_bare(int repeats)
{
    double out = 0, in;
    for (int i = 0; i < repeats; i++)
        PMPI_Allreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
}

static void run_wrapped(int repeats)
{
    double out = 0, in;
    for (int i = 0; i < repeats; i++)
        MPI_Allreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
}

static void run_pair(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        nestlog_begin(event);
        nestlog_end(event);
    }
}

static void measure_calls(void)
{
    workload ways[] = {{"floor", run_floor}, {"bare", run_bare}, {"wrapped", run_wrapped}, {"pair", run_pair}};
    measure(ways, sizeof ways / sizeof *ways, 500, 2000);
    print_result("added to Allreduce, 20 frames deep", (ways[2].best_ns - ways[1].best_ns) / ways[0].best_ns, "x floor",
                 4, "");
    print_result("a pair, 20 frames deep", ways[3].best_ns / ways[0].best_ns, "x floor", 4, "");
}

static double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double seconds_of_other_threads(void)
{
    return seconds_of(CLOCK_PROCESS_CPUTIME_ID) - seconds_of(CLOCK_THREAD_CPUTIME_ID);
}

static int compare_descending(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* A spinning thread sees each interrupt as a gap in the clock. The kernel's tick makes one with or without us.
 * This is the middle one of as many of the longest as there are samples. */
static double median_gap_ns(double seconds)
{
    enum { MOST_GAPS = 100000, LEAST_GAP_NS = 1000 };
    static double gaps[MOST_GAPS];
    size_t count = 0;
    for (double last = now_ns(), end = last + 1e9 * seconds, now; last < end && count < MOST_GAPS; last = now)
        if ((now = now_ns()) - last > LEAST_GAP_NS)
            gaps[count++] = now - last;
    qsort(gaps, count, sizeof *gaps, compare_descending);
    return gaps[(size_t)(seconds * RATE / 2) < count ? (size_t)(seconds * RATE / 2) : 0];
}

static void measure_samples(void)
{
    const double seconds = 2;
    double others = seconds_of_other_threads();
    double with_ns = median_gap_ns(seconds);
    others = seconds_of_other_threads() - others;
    sigset_t sampling;
    sigemptyset(&sampling);
    sigaddset(&sampling, SIGWINCH);
    pthread_sigmask(SIG_BLOCK, &sampling, NULL);
    double own_us = (with_ns - median_gap_ns(seconds)) / 1e3, helper_us = 1e6 * others / (seconds * RATE);
    char aside[80];
    snprintf(aside, sizeof aside, "%.1f on its thread, and %.1f on ours", own_us, helper_us);
    print_result("a sample, 20 frames deep", own_us + helper_us, "us", 15, aside);
}

static void measure_looks(void)
{
    double start_ns = now_ns(), before = seconds_of_other_threads();
    while (now_ns() - start_ns < 2e9)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    print_result("our thread, while the main one keeps blocking",
                 1e11 * (seconds_of_other_threads() - before) / (now_ns() - start_ns), "% of core", 0, "");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) static void descend(int frames)
{
    if (frames) {
        descend(frames - 1);
    } else {
        measure_calls();
        measure_samples();
        measure_looks();
    }
    sink = frames;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    event = nestlog_event("pair");
    descend(FRAMES - 3); /* beside main, measure and the workload */
    return MPI_Finalize();
}
