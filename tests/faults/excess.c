/* `excess WHAT COUNT MEGABYTES` records COUNT of WHAT inside the event "all", with that much address space. The clock
 * stands still but for one nanosecond in each innermost call. Prints how many of them were not refused. */
#include <nestlog.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { WIDTH = 4000 };

static uint64_t clock_ns;
static nestlog_id ids[WIDTH];
static nestlog_metric counters[WIDTH];

static uint64_t read_clock(void *unused)
{
    (void)unused;
    return clock_ns;
}

static const char *numbered(long number)
{
    static char name[32];
    snprintf(name, sizeof name, "n%ld", number);
    return name;
}

static bool add_name(long number)
{
    return nestlog_event(numbered(number));
}

static bool add_metric(long number)
{
    return nestlog_counter(numbered(number), NULL);
}

static bool add_key(long number)
{
    return nestlog_set_metadata(numbered(number), "value") == NESTLOG_OK;
}

static bool add_byte(long number)
{
    static char name[1 << 20];
    name[number] = 'x';
    return (number + 1) % 1024 ? false : nestlog_event(name);
}

static bool add_level(long number)
{
    (void)number;
    return nestlog_begin(ids[0]) == NESTLOG_OK;
}

/* A path of its own for each number, with `inside` called in it. */
static bool visit(long number, void (*inside)(void))
{
    nestlog_id path[] = {ids[number / WIDTH / WIDTH], ids[number / WIDTH % WIDTH], ids[number % WIDTH]};
    nestlog_status status = NESTLOG_OK;
    for (int i = 0; i < 3; i++)
        status = nestlog_begin(path[i]);
    if (inside)
        inside();
    clock_ns++;
    for (int i = 3; i--;)
        if (nestlog_end(path[i]) != NESTLOG_OK)
            exit(1);
    return status == NESTLOG_OK;
}

static bool add_path(long number)
{
    return visit(number, NULL);
}

static bool add_loop(long number)
{
    return visit(number, nestlog_iteration);
}

static bool add_amount(long number)
{
    nestlog_id path[] = {ids[number / WIDTH / WIDTH], ids[number / WIDTH % WIDTH]};
    nestlog_begin(path[0]);
    nestlog_begin(path[1]);
    if (!counters[number % WIDTH])
        counters[number % WIDTH] = nestlog_counter(numbered(number), NULL);
    nestlog_add(counters[number % WIDTH], 1);
    nestlog_end(path[1]);
    return nestlog_end(path[0]) == NESTLOG_OK;
}

static bool add_route(long number)
{
    nestlog_iteration();
    nestlog_begin(ids[number]);
    return nestlog_end(ids[number]) == NESTLOG_OK;
}

static bool add_mistake(long number)
{
    return nestlog_end(ids[number]) == NESTLOG_OK;
}

static const struct {
    const char *name;
    bool (*add)(long number);
} kinds[] = {{"names", add_name},   {"metrics", add_metric},  {"keys", add_key},   {"bytes", add_byte},
             {"levels", add_level}, {"paths", add_path},      {"loops", add_loop}, {"amounts", add_amount},
             {"routes", add_route}, {"mistakes", add_mistake}};

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    long count = strtol(argv[2], NULL, 10), taken = 0;
    rlim_t bytes = (rlim_t)strtol(argv[3], NULL, 10) << 20;
    nestlog_set_clock(read_clock, NULL);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) != 0 || nestlog_init(MPI_COMM_NULL) != NESTLOG_OK)
        return 1;
    for (int i = 0; i < WIDTH; i++)
        ids[i] = nestlog_event(numbered(i));
    nestlog_id all = nestlog_event("all");
    nestlog_begin(all);
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++)
        for (long i = 0, end = strcmp(argv[1], kinds[kind].name) == 0 ? count : 0; i < end; i++)
            taken += kinds[kind].add(i);
    for (long i = 0; strcmp(argv[1], "levels") == 0 && i < count; i++)
        nestlog_end(ids[0]);
    printf("%ld taken\n", taken);
    fflush(stdout);
    nestlog_end(all);
    printf("finalize %d\n", nestlog_finalize());
    return 0;
}
