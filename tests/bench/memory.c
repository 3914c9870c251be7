/* What is added to an allocation, by comparing it with the C library's own, which is never redirected or interposed;
 * and the memory that this takes for itself. */
#include <dlfcn.h>
#include <nestlog.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "timing.h"

static void *(*bare_malloc)(size_t);
static void (*bare_free)(void *);
static void *volatile block;
static size_t bytes;

static void run_pair(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        block = malloc(bytes);
        free(block);
    }
}

static void run_bare_pair(int repeats)
{
    for (int i = 0; i < repeats; i++) {
        block = bare_malloc(bytes);
        bare_free(block);
    }
}

/* Each round is long enough to hold several samples. */
static void time_pairs(const char *label, size_t size, int repeats)
{
    bytes = size;
    workload ways[] = {{"pair", run_pair}, {"bare", run_bare_pair}};
    measure(ways, 2, repeats, 100);
    print_figure(ways[0].best_ns - ways[1].best_ns, "ns", "added to a pair of %zu bytes, %s", size, label);
}

static double resident_mb(void)
{
    char sizes[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(sizes, sizeof sizes, file) || fclose(file) != 0)
        exit(1);
    return strtod(strchr(sizes, ' '), NULL) * getpagesize() / 1e6;
}

/* Each block takes one page, for its header, and has an even chance of being a sample at first. */
static void measure_own_memory(const char *label, int count)
{
    double before_mb = resident_mb();
    for (int i = 0; i < count; i++)
        block = malloc(32000);
    print_figure(resident_mb() - before_mb - (double)count * getpagesize() / 1e6, "MB", "memory for %d live blocks, %s",
                 count, label);
}

/* The argument is a label. */
int main(int argc, char **argv)
{
    if (argc != 2 || nestlog_init(MPI_COMM_NULL) != NESTLOG_OK)
        return 1;
    void *library = dlopen("libc.so.6", RTLD_LAZY);
    bare_malloc = __extension__(__typeof__(bare_malloc)) dlsym(library, "malloc");
    bare_free = __extension__(__typeof__(bare_free)) dlsym(library, "free");
    time_pairs(argv[1], 64, 20000);
    time_pairs(argv[1], 100000, 1000);
    measure_own_memory(argv[1], 500000);
    return (int)nestlog_finalize();
}
