#include "runtime/deadline.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptors.h"

enum { PATIENCE_S = 15, RANKS_FOR_ANOTHER_SECOND = 500, HEAD_START_OF_RANK_0_S = 2, STATUS = 2 };

void nl_die_within(int seconds)
{
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGKILL}, &timer) == 0)
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = seconds}, NULL);
}

/* MPI_Abort ends the other ranks under every launcher. It may hang beside the call that is under way. */
static void end_job(const nl_comm *world)
{
    nl_die_within(5);
    world->ops->abort(world->handle, STATUS);
    _exit(STATUS);
}

/* It counts single seconds, so that a job that was suspended, or stopped in a debugger, loses only one. */
static void *keep_watch(void *context)
{
    nl_deadline *deadline = context;
    const nl_comm *world = &deadline->world;
    int seconds = PATIENCE_S + world->size / RANKS_FOR_ANOTHER_SECOND + (world->rank ? HEAD_START_OF_RANK_0_S : 0);
    for (int i = 0; i < seconds; i++) {
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec++;
        if (sem_timedwait(&deadline->met, &due) == 0)
            return NULL;
    }
    char line[256];
    snprintf(line, sizeof line,
             "rank %d has waited %d s in MPI_Init for ranks that run without nestlog, so it ends the job; put nestlog "
             "run before every program of the job, or add --per-rank",
             world->rank, seconds);
    nl_write_line(line);
    end_job(world);
    return NULL;
}

void nl_deadline_set(nl_deadline *deadline, const nl_comm *world)
{
    *deadline = (nl_deadline){.world = *world};
    if (world->size == 1)
        return;
    sigset_t all, theirs;
    sigfillset(&all);
    sem_init(&deadline->met, false, 0);
    pthread_sigmask(SIG_SETMASK, &all, &theirs);
    deadline->is_set = pthread_create(&deadline->thread, NULL, keep_watch, deadline) == 0;
    pthread_sigmask(SIG_SETMASK, &theirs, NULL);
}

void nl_deadline_meet(nl_deadline *deadline)
{
    if (!deadline->is_set)
        return;
    sem_post(&deadline->met);
    pthread_join(deadline->thread, NULL);
    sem_destroy(&deadline->met);
}
