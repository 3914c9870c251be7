/* Ratios taken in one process: short rounds of each workload in turn, keeping the best of each. */
#ifndef TIMING_H
#define TIMING_H

typedef struct {
    const char *name;
    void (*run)(int repeats);
    double best_ns;
} workload;

double now_ns(void);

/* This thread's processor time, for work too long to slip between other processes' turns. */
double cpu_ns(void);

/* Two bare reads of the cycle counter for each repeat. */
void run_floor(int repeats);

void measure(workload *workloads, int count, int repeats, int rounds);

/* One line for figures.py, which runs the program again and again. */
__attribute__((format(printf, 3, 4))) void print_figure(double value, const char *unit, const char *name_format, ...);

/* A line for each workload after the first, which is the floor. */
void print_ratios(const workload *workloads, int count);

#endif
