/* What stacks cost: `stacks calls|spin|sleep`, each 20 frames deep. */
#include <nestlog.h>
#include <string.h>
#include <time.h>

#include "timing.h"

enum { FRAMES = 20 };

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
    measure(ways, sizeof ways / sizeof *ways, 500, 500);
    print_figure((ways[2].best_ns - ways[1].best_ns) / ways[0].best_ns, "floors", "added to Allreduce, 20 frames deep");
    print_figure(ways[3].best_ns / ways[0].best_ns, "floors", "a pair, 20 frames deep");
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

/* A spinning thread sees each interrupt, and each turn of another thread, as a gap in the clock. The longest are other
 * programs', or the host's. */
static double share_lost(double ns)
{
    enum { LEAST_GAP_NS = 300, LONGEST_GAP_NS = 500000 };
    double lost_ns = 0, last = now_ns(), end = last + ns;
    while (last < end) {
        double now = now_ns();
        if (now - last > LEAST_GAP_NS && now - last < LONGEST_GAP_NS)
            lost_ns += now - last;
        last = now;
    }
    return lost_ns / ns;
}

static void measure_gaps(void)
{
    share_lost(0.3e9); /* while its code is new */
    print_figure(100 * share_lost(1e9), "%", "lost");
}

static void measure_looks(void)
{
    double start_ns = now_ns(), before = seconds_of_other_threads();
    while (now_ns() - start_ns < 1e9)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    print_figure(1e11 * (seconds_of_other_threads() - before) / (now_ns() - start_ns), "% of core",
                 "our thread, while the main one keeps blocking");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) static void descend(int frames, void (*work)(void))
{
    if (frames)
        descend(frames - 1, work);
    else
        work();
    sink = frames;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    event = nestlog_event("pair");
    const char *mode = argc > 1 ? argv[1] : "calls";
    void (*work)(void) = strcmp(mode, "spin") == 0    ? measure_gaps
                         : strcmp(mode, "sleep") == 0 ? measure_looks
                                                      : measure_calls;
    descend(FRAMES - 4, work); /* beside main, the work, measure and the workload */
    return MPI_Finalize();
}
