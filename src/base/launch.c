#include "base/launch.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#define ANNOUNCEMENT "_NESTLOG_RUN"

/* A launcher that may be started by another comes before it. */
static const struct {
    const char *rank, *size;
} launchers[] = {
    {.rank = "OMPI_COMM_WORLD_RANK", .size = "OMPI_COMM_WORLD_SIZE"},
    {.rank = "PMI_RANK", .size = "PMI_SIZE"},
    {.rank = "RANK", .size = "WORLD_SIZE"},
    {.rank = "PALS_RANKID"},
    {.rank = "FLUX_TASK_RANK", .size = "FLUX_JOB_SIZE"},
    {.rank = "SLURM_PROCID", .size = "SLURM_STEP_NUM_TASKS"},
    {.rank = "PMIX_RANK"},
};

enum { LAUNCHERS = sizeof launchers / sizeof *launchers, MOST_RANKS = 1 << 24 };

/* -1 if it holds no such number. */
static int number_in(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;
    if (!text || *text < '0' || *text > '9')
        return -1;
    long value = strtol(text, NULL, 10);
    return value < MOST_RANKS ? (int)value : -1;
}

int nl_launched_rank(void)
{
    for (int i = 0; i < LAUNCHERS; i++)
        if (number_in(launchers[i].rank) >= 0)
            return number_in(launchers[i].rank);
    return 0;
}

int nl_launched_size(void)
{
    for (int i = 0; i < LAUNCHERS; i++)
        if (number_in(launchers[i].size) > 0)
            return number_in(launchers[i].size);
    return nl_launched_rank() + 1; /* the least that it can be */
}

static int64_t to_ns(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

bool nl_launch_read(nl_launch *launch)
{
    char *rest = getenv(ANNOUNCEMENT);
    if (!rest)
        return false;
    launch->first_process = strtol(rest, &rest, 10);
    launch->started_ns = strtoll(rest, &rest, 10);
    launch->first_file = rest + (*rest == ' ');
    return true;
}

bool nl_launch_announce(long first_process, const char *first_file)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char text[PATH_MAX + 64];
    snprintf(text, sizeof text, "%ld %lld %s", first_process, (long long)to_ns(now), first_file);
    return setenv(ANNOUNCEMENT, text, true) == 0;
}

bool nl_launch_has_written(const nl_launch *launch, const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && file.st_size > 0 && to_ns(file.st_mtim) > launch->started_ns;
}
