#include "record/heartbeat.h"

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "record/process.h"

/* The early beats calibrate the clock of a process that dies young. */
enum { SECOND_NS = 1000000000, FIRST_PAUSE_NS = SECOND_NS / 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake;
static pthread_t thread;
static bool is_wanted;
static void (*on_beat)(void);
static pthread_key_t starter_end;

static void *keep_beating(void *unused)
{
    pthread_mutex_lock(&lock);
    for (long pause_ns = FIRST_PAUSE_NS; is_wanted; pause_ns = NL_MIN(2 * pause_ns, SECOND_NS)) {
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec += (due.tv_nsec + pause_ns) / SECOND_NS;
        due.tv_nsec = (due.tv_nsec + pause_ns) % SECOND_NS;
        pthread_cond_timedwait(&wake, &lock, &due);
        if (is_wanted)
            on_beat();
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

/* A program whose main calls pthread_exit ends with its last thread, which must not be ours. */
static void on_starter_end(void *unused)
{
    (void)unused;
    if (!nl_process.is_forked && syscall(SYS_gettid) == getpid())
        nl_heartbeat_stop();
}

static int prepare(void)
{
    static bool is_prepared;
    if (is_prepared)
        return 0;
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&wake, &steady);
    pthread_condattr_destroy(&steady);
    int cause = pthread_key_create(&starter_end, on_starter_end);
    is_prepared = !cause;
    return cause;
}

int nl_heartbeat_start(void (*beat)(void))
{
    int cause = prepare();
    if (cause || (cause = pthread_setspecific(starter_end, &thread)))
        return cause;
    sigset_t all, theirs;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &theirs);
    pthread_mutex_lock(&lock);
    on_beat = beat;
    cause = pthread_create(&thread, NULL, keep_beating, NULL);
    is_wanted = !cause;
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &theirs, NULL);
    return cause;
}

void nl_heartbeat_stop(void)
{
    pthread_mutex_lock(&lock);
    bool was_wanted = is_wanted;
    is_wanted = false;
    pthread_mutex_unlock(&lock);
    if (was_wanted) {
        pthread_cond_signal(&wake);
        pthread_join(thread, NULL);
    }
}
