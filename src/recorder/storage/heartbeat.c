#include "recorder/storage/heartbeat.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/guest.h"
#include "base/nanoseconds.h"
#include "base/proc.h"

/* The early beats calibrate the clock of a process that dies young. */
enum { FIRST_PAUSE_NS = NL_SECOND_NS / 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake;
static pthread_t thread;
static bool is_wanted;
static struct job {
    void (*beat)(void);
    long pause_ns;
} jobs[4];
static struct {
    void (*call)(void);
    uint64_t due_ns;
} extra;
static sigset_t starters_mask;

/* Once the main thread has exited, /proc/self/cwd no longer resolves. Testing that opens no descriptor. */
static bool main_thread_has_left(void)
{
    char first_letter;
    return readlink("/proc/self/cwd", &first_letter, 1) < 0 && errno == ENOENT;
}

/* A program whose main calls pthread_exit ends with its last thread, so ours must not outlive the others. */
static bool is_last_thread(void)
{
    enum { MAIN_AND_OURS = 2 }; /* the main thread is counted until the process ends */
    return main_thread_has_left() && nl_proc_number("/proc/self/status", "Threads") == MAIN_AND_OURS;
}

static struct job *job_of(void (*beat)(void))
{
    NL_EACH (struct job, job, jobs, NL_COUNT(jobs))
        if (job->beat == beat)
            return job;
    return NULL;
}

/* 0 if there is no job. */
static long allowed_pause_ns(void)
{
    long pause_ns = 0;
    NL_EACH (const struct job, job, jobs, NL_COUNT(jobs))
        if (job->beat && (!pause_ns || job->pause_ns < pause_ns))
            pause_ns = job->pause_ns;
    return pause_ns;
}

void nl_heartbeat_also_call(void (*call)(void), uint64_t due_ns)
{
    extra.call = call;
    extra.due_ns = due_ns;
}

/* False if it was woken before. */
static bool sleep_until(uint64_t ns)
{
    struct timespec due = {.tv_sec = (time_t)(ns / NL_SECOND_NS), .tv_nsec = (long)(ns % NL_SECOND_NS)};
    return pthread_cond_timedwait(&wake, &lock, &due) == ETIMEDOUT;
}

static void pause_for(long pause_ns)
{
    uint64_t end_ns = nl_read_ns(CLOCK_MONOTONIC) + (uint64_t)pause_ns;
    while (extra.call && extra.due_ns < end_ns) {
        if (!sleep_until(extra.due_ns) || !is_wanted || !extra.call)
            return;
        void (*call)(void) = extra.call;
        extra.call = NULL;
        call();
    }
    sleep_until(end_ns);
}

static void *keep_beating(void *unused)
{
    nl_own_work++;
    pthread_mutex_lock(&lock);
    for (long pause_ns = FIRST_PAUSE_NS; is_wanted; pause_ns = NL_MIN(2 * pause_ns, allowed_pause_ns())) {
        pause_for(pause_ns);
        NL_EACH (const struct job, job, jobs, NL_COUNT(jobs))
            if (is_wanted && job->beat)
                job->beat();
        if (is_wanted && is_last_thread()) {
            is_wanted = false;
            pthread_sigmask(SIG_SETMASK, &starters_mask, NULL); /* the program's exit handlers will run here */
        }
    }
    pthread_mutex_unlock(&lock);
    nl_own_work--;
    return unused;
}

static void prepare(void)
{
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&wake, &steady);
    pthread_condattr_destroy(&steady);
}

int nl_heartbeat_start(void (*beat)(void), long pause_ns)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &starters_mask);
    pthread_mutex_lock(&lock);
    int cause = is_wanted ? 0 : pthread_create(&thread, NULL, keep_beating, NULL);
    struct job *job = job_of(beat) ? job_of(beat) : job_of(NULL);
    if ((is_wanted = !cause) && job)
        *job = (struct job){.beat = beat, .pause_ns = pause_ns};
    pthread_cond_signal(&wake);
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &starters_mask, NULL);
    return cause;
}

void nl_heartbeat_stop(void (*beat)(void))
{
    pthread_mutex_lock(&lock);
    struct job *job = job_of(beat);
    if (job)
        job->beat = NULL;
    extra.call = NULL;
    bool ends = is_wanted && !allowed_pause_ns();
    is_wanted &= !ends;
    pthread_mutex_unlock(&lock);
    if (ends) {
        pthread_cond_signal(&wake);
        pthread_join(thread, NULL);
    }
}

void nl_heartbeat_forget(void)
{
    pthread_mutex_init(&lock, NULL);
    prepare();
    is_wanted = false;
    memset(jobs, 0, sizeof jobs);
    extra.call = NULL;
}
