/* Scenes in which each function allocates a known amount. The first argument names one. */
#include <malloc.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

void free_by_pointer(void);

static void *volatile kept;
static char text[3 * MIB];

/* No name ends as an allocator's would, so that each is a holder. */
#define KEEPS(name, call)  \
    static void name(void) \
    {                      \
        kept = call;       \
    }

static void *aligned(size_t bytes)
{
    void *block;
    return posix_memalign(&block, 64, bytes) == 0 ? block : NULL;
}

static char *map(size_t bytes, int protection)
{
    return mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

KEEPS(plain, malloc(MIB + 1))
KEEPS(zeroed, calloc(2, MIB))
KEEPS(copied, strdup(text))
KEEPS(by_posix, aligned(4 * MIB))
KEEPS(by_c11, aligned_alloc(64, 5 * MIB))
KEEPS(by_old_name, memalign(64, 6 * MIB))
KEEPS(by_page, valloc(7 * MIB))
KEEPS(grown, realloc(kept, 8 * MIB))
KEEPS(grown_as_array, reallocarray(kept, 9, MIB))
KEEPS(small, malloc(MIB))
KEEPS(mapped, map(10 * MIB, PROT_READ | PROT_WRITE))
KEEPS(reserved, map(11 * MIB, PROT_NONE))
KEEPS(remapped, mremap(kept, 10 * MIB, 12 * MIB, MREMAP_MAYMOVE))

static void refused(void)
{
    volatile size_t too_much = SIZE_MAX / 2;
    kept = malloc(13 * MIB);
    if (malloc(too_much) || realloc(kept, too_much))
        abort();
}

/* 3 MiB are left: one at the start, and two at the end. */
static void trimmed(void)
{
    char *start = map(8 * MIB, PROT_READ | PROT_WRITE);
    munmap(start, MIB);
    munmap(start + 2 * MIB, 3 * MIB);
    kept = mmap(start + 5 * MIB, MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

static void kinds(void)
{
    memset(text, 'x', sizeof text - 1);
    void (*const steps[])(void) = {plain, zeroed, copied,         by_posix, by_c11,   by_old_name, by_page, small,
                                   grown, small,  grown_as_array, mapped,   remapped, reserved,    refused, trimmed};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        steps[i]();
}

__attribute__((constructor)) static void before_main(void)
{
    kept = malloc(14 * MIB);
}

KEEPS(before_init, malloc(15 * MIB))

static void *on_worker(void *given)
{
    free(given);
    return malloc(2 * MIB);
}

static void handed_over(void)
{
    enum { THREADS = 4 };
    pthread_t workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&workers[i], NULL, on_worker, malloc(MIB));
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(workers[i], &result);
        kept = result;
    }
    free(kept);
}

/* In turn, so that a sampler with a fixed period would see only one of them. */
KEEPS(nodes, malloc(48))
KEEPS(edges, malloc(80))

static void small_blocks(void)
{
    for (int i = 0; i < 1000000; i++) {
        nodes();
        edges();
        if (i % 2)
            free(kept);
    }
}

KEEPS(fills, memset(malloc(300 * MIB), 1, 300 * MIB))

/* It waits for the file that the test makes once it has seen a save. */
static void killed(void)
{
    fills();
    while (access("go", F_OK) != 0)
        usleep(10000);
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"kinds", kinds},
                  {"threads", handed_over},
                  {"small_blocks", small_blocks},
                  {"killed", killed},
                  {"early", free_by_pointer}};
    before_init();
    if (argc == 1)
        return 0;
    MPI_Init(&argc, &argv);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    return MPI_Finalize();
}
