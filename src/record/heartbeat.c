#include "record/heartbeat.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/proc.h"

/* The early beats calibrate the clock of a process that dies young. */
enum { SECOND_NS = 1000000000, FIRST_PAUSE_NS = SECOND_NS / 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake;
static pthread_t thread;
static bool is_wanted;
static void (*on_beat)(void);
static sigset_t starters_mask;

/* The kernel then no longer knows the process's working directory. Asking opens no descriptor behind the program's
 * back. */
static bool main_thread_has_left(void)
{
    char first_letter;
    return readlink("/proc/self/cwd", &first_letter, 1) < 0 && errno == ENOENT;
}

/* A program whose main calls pthread_exit ends with its last thread, so ours must not outlive the others. */
static bool is_last_thread(void)
{
    enum { MAIN_AND_OURS = 2 }; /* the main thread is counted until the process ends */
    int64_t threads;
    return main_thread_has_left() && nl_proc_status("Threads", &threads) && threads == MAIN_AND_OURS;
}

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
        if (is_wanted && is_last_thread()) {
            is_wanted = false;
            pthread_sigmask(SIG_SETMASK, &starters_mask, NULL); /* the program's exit handlers will run here */
        }
    }
    pthread_mutex_unlock(&lock);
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

int nl_heartbeat_start(void (*beat)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &starters_mask);
    pthread_mutex_lock(&lock);
    on_beat = beat;
    int cause = pthread_create(&thread, NULL, keep_beating, NULL);
    is_wanted = !cause;
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &starters_mask, NULL);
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
