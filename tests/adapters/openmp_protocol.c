/* Stands in for an OpenMP runtime that does the least that it may, and worse. The last thread at a barrier reports no
 * wait, and the region's end comes with the data of no region. The worker never hears of that end. With an argument it
 * hears early, and loses its core while it reports the end of its "wait" or of its "task". */
#include <dlfcn.h>
#include <nestlog/record.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "adapters/openmp/ompt.h"

enum { CLOSING_BARRIER = 9 };

static _Atomic uint64_t now_ns;
static nl_ompt_function callbacks[64];
static nl_ompt_data region;
static sem_t mains_turn, workers_turn;
static _Thread_local bool stalls_at_next_reading;

static uint64_t read_clock(void *unused)
{
    (void)unused;
    if (stalls_at_next_reading) {
        stalls_at_next_reading = false;
        sem_post(&mains_turn);
        sem_wait(&workers_turn);
    }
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

static void report_task(int endpoint, unsigned thread)
{
    ((void (*)(int, nl_ompt_data *, nl_ompt_data *, unsigned, unsigned, int))callbacks[NL_OMPT_ON_IMPLICIT_TASK])(
        endpoint, &region, &(nl_ompt_data){0}, 2, thread, 0);
}

static void report_wait(int endpoint)
{
    ((void (*)(int, int, nl_ompt_data *, nl_ompt_data *, const void *))callbacks[NL_OMPT_ON_WAIT])(
        CLOSING_BARRIER, endpoint, NULL, NULL, NULL);
}

static void *work(void *stalls_in)
{
    report_task(NL_OMPT_BEGIN, 1);
    now_ns += 10;
    report_wait(NL_OMPT_BEGIN);
    now_ns += 20;
    if (stalls_in) {
        stalls_at_next_reading = strcmp(stalls_in, "wait") == 0;
        report_wait(NL_OMPT_END);
        stalls_at_next_reading = strcmp(stalls_in, "task") == 0;
        report_task(NL_OMPT_END, 1);
    }
    sem_post(&mains_turn);
    pause();
    return NULL;
}

int main(int argc, char **argv)
{
    const char *path = getenv("OMP_TOOL_LIBRARIES");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL, *start = library ? dlsym(library, "ompt_start_tool") : NULL;
    nl_ompt_tool *tool =
        start ? (__extension__(nl_ompt_tool * (*)(unsigned, const char *)) start)(0, "stand-in") : NULL;
    if (!tool || !tool->initialize(look_up, 0, &tool->data))
        return puts("no tool") < 0;
    nestlog_set_clock(read_clock, NULL);
    sem_init(&mains_turn, 0, 0);
    sem_init(&workers_turn, 0, 0);
    const char *in_another_library = __extension__(const char *) nestlog_version;
    ((void (*)(nl_ompt_data *, const void *, nl_ompt_data *, unsigned, int,
               const void *))callbacks[NL_OMPT_ON_PARALLEL_BEGIN])(NULL, NULL, &region, 2, 0, in_another_library + 1);
    report_task(NL_OMPT_BEGIN, 0);
    pthread_t worker;
    pthread_create(&worker, NULL, work, argv[1]);
    sem_wait(&mains_turn);
    ((void (*)(nl_ompt_data *, nl_ompt_data *, int, const void *))callbacks[NL_OMPT_ON_PARALLEL_END])(
        &(nl_ompt_data){.value = 1}, NULL, 0, NULL);
    now_ns += 1000;
    if (argc > 1) {
        sem_post(&workers_turn);
        sem_wait(&mains_turn);
    }
}
