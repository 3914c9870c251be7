/* Parallel regions of two threads, on a driven clock. The argument names the function to run. */
#include <nestlog/record.h>
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static _Atomic uint64_t now_ns;
static _Atomic int signals;
static _Thread_local bool signals_at_next_reading;

static uint64_t read_clock(void *unused)
{
    (void)unused;
    uint64_t reading = now_ns;
    signals += signals_at_next_reading;
    signals_at_next_reading = false;
    return reading;
}

static void await(int count)
{
    while (signals < count)
        sched_yield();
}

/* Both work for 10 ns. Then one goes on to the next barrier, and while it waits there the other works for 20 more. */
static void work_unevenly(int late_thread)
{
    static _Thread_local int earlier;
    if (omp_get_thread_num() == late_thread) {
        signals++;
        await(earlier + 2);
        now_ns += 20;
    } else {
        await(earlier + 1);
        now_ns += 10;
        signals_at_next_reading = true;
    }
    earlier += 2;
}

/* The serial time after each region keeps its call from being a jump, too. */

static void late_main(void)
{
    for (int i = 0; i < 2; i++) {
#pragma omp parallel num_threads(2)
        work_unevenly(0);
        now_ns += 1000;
    }
}

static void late_worker(void)
{
#pragma omp parallel num_threads(2)
    work_unevenly(1);
    now_ns += 1000;
}

static void reset_between(void)
{
    for (int i = 0; i < 2; i++) {
        nestlog_reset();
#pragma omp parallel num_threads(2)
        work_unevenly(0);
        now_ns += 1000;
    }
}

static void reset_after(void)
{
#pragma omp parallel num_threads(2)
    work_unevenly(0);
    nestlog_reset();
    now_ns += 1000;
}

static void inner_barriers(void)
{
#pragma omp parallel num_threads(2)
    {
        work_unevenly(1);
#pragma omp barrier
#pragma omp for schedule(static, 1)
        for (int i = 0; i < 2; i++)
            work_unevenly(0);
        NESTLOG_SCOPE("marked");
    }
    now_ns += 1000;
}

/* The main thread goes on only when the worker has run its task, which that can do only from a barrier. */
static void hand_over_task(void)
{
    if (omp_get_thread_num() == 1) {
        signals_at_next_reading = true;
        return;
    }
    await(1);
#pragma omp task
    {
        now_ns += 5;
        signals_at_next_reading = true;
    }
    await(2);
}

static void task_at_the_end(void)
{
#pragma omp parallel num_threads(2)
    hand_over_task();
    now_ns += 1000;
}

static void task_in_the_middle(void)
{
#pragma omp parallel num_threads(2)
    {
        hand_over_task();
#pragma omp barrier
        NESTLOG_SCOPE("marked");
    }
    now_ns += 1000;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*volatile function)(void);
    } cases[] = {{"late_main", late_main},
                 {"late_worker", late_worker},
                 {"reset_between", reset_between},
                 {"reset_after", reset_after},
                 {"inner_barriers", inner_barriers},
                 {"task_at_the_end", task_at_the_end},
                 {"task_in_the_middle", task_in_the_middle}};
    nestlog_set_clock(read_clock, NULL);
    NESTLOG_SCOPE("solve");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (argc == 2 && strcmp(argv[1], cases[i].name) == 0)
            cases[i].function();
}
