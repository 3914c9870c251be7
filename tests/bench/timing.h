/* Ratios taken in one process: short rounds of each workload in turn, keeping the best of each. */
#ifndef TIMING_H
#define TIMING_H

#include <stdbool.h>

typedef struct {
    const char *name;
    void (*run)(int repeats);
    double target; /* the most that it may cost, as a multiple of the first workload; 0 for none */
    double best_ns;
} workload;

double now_ns(void);

/* This thread's processor time, for work too long to slip between other processes' turns. */
double cpu_ns(void);

/* Two bare reads of the cycle counter for each repeat. */
void run_floor(int repeats);

void measure(workload *workloads, int count, int repeats, int rounds);

/* One line. `target` is an upper bound, or a lower one if negative, or 0. */
void print_result(const char *name, double value, const char *unit, double target, const char *aside);

/* A line for each workload after the first. */
void print_ratios(const workload *workloads, int count);

#endif
