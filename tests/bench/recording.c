/* The cost of recording, through the shared library: `recording plain|threads|paths|scattered`, or any other word as
 * the name of a pair under the present settings. */
#include <nestlog.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "timing.h"

enum { SIBLINGS = 8, MANY = 10000, REPEATS = 2000, ROUNDS = 500, WIDTH = 1024, FAR_APART = 16 };

static nestlog_id ids[WIDTH * FAR_APART];
static nestlog_metric counter;

static void run_pairs(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        nestlog_begin(ids[i % SIBLINGS]);
        nestlog_end(ids[i % SIBLINGS]);
    }
}

static void run_many(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        nestlog_begin(ids[i]);
        nestlog_end(ids[i]);
    }
}

static void run_scopes(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        NESTLOG_SCOPE("scope");
    }
}

static void run_stages(int repeats)
{
    nestlog_id stage = nestlog_stage("stage");
    for (int i = 0; i < repeats; i++) {
        nestlog_begin(stage);
        nestlog_end(stage);
    }
}

static void run_iterations(int repeats)
{
    NESTLOG_SCOPE("loop");
    for (int i = 0; i < repeats; i++) {
        nestlog_iteration();
        run_pairs(1);
    }
}

static void run_adds(int repeats)
{
    for (int i = 0; i < repeats; i++)
        nestlog_add(counter, 8);
}

static void run_pairs_with_flops(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        nestlog_begin(ids[i % SIBLINGS]);
        nestlog_flops(8);
        nestlog_end(ids[i % SIBLINGS]);
    }
}

static void run_flops(int repeats)
{
    for (int i = 0; i < repeats; i++)
        nestlog_flops(8);
}

/* So that the pairs are at depth 4. */
static void descend(void)
{
    for (int level = 1; level <= 3; level++)
        nestlog_begin(ids[MANY - level]);
}

static void ascend(void)
{
    for (int level = 3; level >= 1; level--)
        nestlog_end(ids[MANY - level]);
}

static void bench_plain(void)
{
    workload loads[] = {{"floor", run_floor},
                        {"pair, 8 siblings at depth 4", run_pairs},
                        {"NESTLOG_SCOPE", run_scopes},
                        {"nestlog_add", run_adds},
                        {"nestlog_flops", run_flops},
                        {"pair with nestlog_flops inside", run_pairs_with_flops},
                        {"pair of a stage", run_stages},
                        {"iteration that holds one pair", run_iterations}};
    measure(loads, 8, REPEATS, ROUNDS);
    print_figure(loads->best_ns, "ns", "the floor");
    print_ratios(loads, 8);
    workload many[] = {{"floor", run_floor}, {"pair, 10,000 paths in turn", run_many}};
    measure(many, 2, MANY, ROUNDS / 5);
    print_ratios(many, 2);
}

static pthread_barrier_t together;

static void *measure_on_thread(void *result)
{
    workload loads[] = {{"floor", run_floor}, {"pair", run_pairs}};
    descend();
    pthread_barrier_wait(&together);
    measure(loads, 2, REPEATS, ROUNDS);
    ascend();
    *(double *)result = loads[1].best_ns / loads[0].best_ns;
    return NULL;
}

static void bench_threads(void)
{
    enum { MOST = 64 };
    long cores = sysconf(_SC_NPROCESSORS_ONLN), count = cores < 2 ? 2 : cores > MOST ? MOST : cores;
    pthread_t threads[MOST];
    double ratios[MOST], worst = 0;
    pthread_barrier_init(&together, NULL, (unsigned)count);
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, measure_on_thread, &ratios[i]);
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        worst = ratios[i] > worst ? ratios[i] : worst;
    }
    print_figure(worst, "floors", "pair, on the slowest of %ld threads at once", count);
}

static double resident_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file))
        exit(1);
    fclose(file);
    return strtod(strchr(line, ' '), NULL) * (double)sysconf(_SC_PAGESIZE);
}

/* Grows the tree to a million paths that count flops. An index doubles now and then, so the cost of a new path is
 * taken over a whole doubling of the tree, and the memory at its worst moment. Siblings' ids are `spacing` apart. */
static void bench_paths(const char *name, int spacing)
{
    enum { SMALL = 16, LARGE = 512 };
    double start_bytes = resident_bytes(), worst_bytes = 0, small_ns = 0, large_ns = 0;
    for (int outer = 0; outer < 2 * LARGE; outer++) {
        double start = cpu_ns();
        nestlog_begin(ids[outer]);
        for (int inner = 0; inner < WIDTH; inner++) {
            nestlog_begin(ids[inner * spacing]);
            nestlog_flops(1);
            nestlog_end(ids[inner * spacing]);
        }
        nestlog_end(ids[outer]);
        double ns = (cpu_ns() - start) / WIDTH, bytes = (resident_bytes() - start_bytes) / ((outer + 1.0) * WIDTH);
        small_ns += outer >= SMALL && outer < 2 * SMALL ? ns / SMALL : 0;
        large_ns += outer >= LARGE ? ns / LARGE : 0;
        worst_bytes = outer >= SMALL && bytes > worst_bytes ? bytes : worst_bytes;
    }
    if (spacing == 1) {
        print_figure(worst_bytes, "bytes", "memory for a path that counts flops");
        print_figure(small_ns, "ns", "new path among 32,000");
    }
    print_figure(large_ns / small_ns, "times", "%s", name);
    _exit(0); /* without the snapshot of a million paths */
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "plain";
    setenv("NESTLOG_OUTPUT", "none", 1);
    if (nestlog_init(MPI_COMM_NULL) != NESTLOG_OK)
        return 1;
    for (int i = 0; i < WIDTH * FAR_APART; i++) {
        char name[32];
        snprintf(name, sizeof name, "event %d", i);
        ids[i] = nestlog_event(name);
    }
    counter = nestlog_counter("bytes", "B");
    descend();
    if (strcmp(mode, "plain") == 0) {
        bench_plain();
    } else if (strcmp(mode, "threads") == 0) {
        bench_threads();
    } else if (strcmp(mode, "paths") == 0) {
        bench_paths("new path: 1,000,000 paths / 32,000 paths", 1);
    } else if (strcmp(mode, "scattered") == 0) {
        bench_paths("the same, siblings with scattered ids", FAR_APART);
    } else {
        workload loads[] = {{"floor", run_floor}, {mode, run_pairs}};
        measure(loads, 2, REPEATS, getenv("NESTLOG_METRICS") ? ROUNDS / 20 : ROUNDS);
        print_ratios(loads, 2);
    }
    ascend();
    return (int)nestlog_finalize();
}
