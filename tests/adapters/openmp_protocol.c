/* Stands in for an OpenMP runtime that does the least that it may, and worse. The last thread at a barrier reports no
 * wait, a worker never hears of the region's end, and the end comes with the data of no region. */
#include <dlfcn.h>
#include <nestlog/record.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "adapters/openmp/ompt.h"

enum { CLOSING_BARRIER = 9 };

static _Atomic uint64_t now_ns;
static nl_ompt_function callbacks[64];
static nl_ompt_data region;
static sem_t has_arrived;

static uint64_t read_clock(void *unused)
{
    (void)unused;
    return now_ns;
}

static int set_callback(int which, nl_ompt_function callback)
{
    callbacks[which] = callback;
    return NL_OMPT_SET_ALWAYS;
}

static nl_ompt_function look_up(const char *name)
{
    (void)name;
    return (nl_ompt_function)set_callback;
}

static void join_team(unsigned thread)
{
    ((void (*)(int, nl_ompt_data *, nl_ompt_data *, unsigned, unsigned, int))callbacks[NL_OMPT_ON_IMPLICIT_TASK])(
        NL_OMPT_BEGIN, &region, &(nl_ompt_data){0}, 2, thread, 0);
}

static void *work(void *unused)
{
    join_team(1);
    now_ns += 10;
    ((void (*)(int, int, nl_ompt_data *, nl_ompt_data *, const void *))callbacks[NL_OMPT_ON_WAIT])(
        CLOSING_BARRIER, NL_OMPT_BEGIN, NULL, NULL, NULL);
    sem_post(&has_arrived);
    pause();
    return unused;
}

int main(void)
{
    const char *path = getenv("OMP_TOOL_LIBRARIES");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL, *start = library ? dlsym(library, "ompt_start_tool") : NULL;
    nl_ompt_tool *tool =
        start ? (__extension__(nl_ompt_tool * (*)(unsigned, const char *)) start)(0, "stand-in") : NULL;
    if (!tool || !tool->initialize(look_up, 0, &tool->data))
        return puts("no tool") < 0;
    nestlog_set_clock(read_clock, NULL);
    sem_init(&has_arrived, 0, 0);
    const char *in_another_library = __extension__(const char *) nestlog_version;
    ((void (*)(nl_ompt_data *, const void *, nl_ompt_data *, unsigned, int,
               const void *))callbacks[NL_OMPT_ON_PARALLEL_BEGIN])(NULL, NULL, &region, 2, 0, in_another_library + 1);
    join_team(0);
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    sem_wait(&has_arrived);
    now_ns += 20;
    ((void (*)(nl_ompt_data *, nl_ompt_data *, int, const void *))callbacks[NL_OMPT_ON_PARALLEL_END])(
        &(nl_ompt_data){.value = 1}, NULL, 0, NULL);
    now_ns += 1000;
}
