#include "sampling/sampler.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/debug.h"
#include "base/error.h"
#include "base/launch.h"
#include "base/nanoseconds.h"
#include "recorder/heap/holders.h"
#include "recorder/storage/heartbeat.h"
#include "recorder/thread.h"
#include "recorder/timeline.h"
#include "sampling/first_work.h"
#include "sampling/gather.h"
#include "sampling/sample_table.h"
#include "sampling/signal_handler.h"
#include "sampling/system_calls.h"
#include "sampling/timers.h"
#include "sampling/unwind/cfi.h"

enum { ROUND_NS = NL_SECOND_NS / 32 };

/* All of this is under `lock`, which is taken before the process's. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long period_ns; /* 0 while nothing is sampled */
static bool has_timers;
static pid_t our_thread;

static atomic_bool is_held;

static void stop_timers_if_signal_is_lost(void)
{
    if (!has_timers || !nl_sampling_signal_is_lost())
        return;
    has_timers = false;
    nl_timers_set(0);
    nl_warn("sampling has stopped, since the program has taken SIGWINCH for itself");
}

static void look_at_main_thread(void);

/* At the timeline's own sample times, which then know whether it was blocked. */
static void plan_next_look(void)
{
    enum { SHORTEST_PAUSE_NS = 1000000 };
    if (!nl_main_thread_blocks() || !nl_lock_take_within_a_second(NL_PROCESS_LOCK))
        return;
    uint64_t due_ns = nl_timeline_next_time(nl_system_ns(), (uint64_t)NL_MAX(period_ns / 2, SHORTEST_PAUSE_NS));
    nl_unlock();
    nl_heartbeat_also_call(look_at_main_thread, due_ns);
}

static void look_at_main_thread(void)
{
    pthread_mutex_lock(&lock);
    if (period_ns && !is_held) {
        nl_gather_main_thread();
        plan_next_look();
    }
    pthread_mutex_unlock(&lock);
}

static void make_round(void)
{
    static _Thread_local pid_t own_id;
    pthread_mutex_lock(&lock);
    our_thread = own_id ? own_id : (own_id = (pid_t)syscall(SYS_gettid));
    if (period_ns && !is_held) {
        nl_gather_all(our_thread); /* first, while the list still has the libraries that have gone */
        nl_libraries_refresh();
        nl_python_find();
        stop_timers_if_signal_is_lost();
        plan_next_look();
        nl_timers_update(); /* even without timers, so that the time of new threads is known to be missing */
    }
    pthread_mutex_unlock(&lock);
}

static void count_gaps(nl_handler *own)
{
    for (nl_sampling_gap gap = 0; own && gap < NL_SAMPLING_GAPS; gap++) {
        uint64_t microseconds = nl_take_unsampled_ns(gap) / 1000;
        if (microseconds)
            nl_count_warnings(own, NL_WARNING_NOT_SAMPLED, (int32_t)gap, 0, microseconds);
    }
}

static void warn_once_of_limits(nl_handler *own)
{
    static bool is_full, has_unknown_python;
    if (!is_full && (is_full = nl_sample_table_is_full() || nl_code_table_is_full() || nl_holders_are_full()))
        nl_count_warning(own, NL_WARNING_TOO_MANY_STACKS, 0, 0);
    if (!has_unknown_python && (has_unknown_python = nl_python_is_unknown()))
        nl_count_warning(own, NL_WARNING_UNKNOWN_PYTHON, 0, 0);
}

void nl_sampler_hold(bool holds)
{
    is_held = holds;
}

void nl_sampler_collect(void)
{
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec += 2; /* a signal handler that exits may have interrupted what the round waits for */
    if (!nl_process.shared.has_stacks || pthread_mutex_timedlock(&lock, &due) != 0)
        return;
    nl_handler *own = nl_handler_if_any();
    if (period_ns)
        nl_gather_all(our_thread);
    stop_timers_if_signal_is_lost();
    count_gaps(own);
    pthread_mutex_unlock(&lock);
    if (nl_first_work_is_overdue())
        nl_warn("only the start of the run is sampled, since there was no safe moment to start our thread");
    if (own)
        warn_once_of_limits(own);
}

static void set_rate(int rate)
{
    if (period_ns && rate)
        nl_gather_all(our_thread);
    period_ns = rate ? NL_SECOND_NS / rate : 0;
    has_timers = rate;
    nl_timers_set(period_ns);
    nl_gather_reset(period_ns);
    if (rate)
        nl_gather_all(our_thread);
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&lock);
}

static void in_child(void)
{
    nl_safe_read_close();
    if (!nl_process.is_retired) {
        period_ns = 0;
        is_held = nl_process.shared.has_stacks = false;
        nl_await_first_work(NULL);
        nl_timers_forget_all();
        nl_gather_reset(0);
    }
    after_fork();
}

/* A round holds the loader's lock at times, which a child must not inherit. */
static void prepare_once(void)
{
    nl_system_calls_prepare();
    pthread_atfork(before_fork, after_fork, in_child);
}

void nl_sampler_watch_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
}

static const char *prepare(void (*on_first_work)(void))
{
    if (nl_is_under_valgrind())
        return "the program runs under Valgrind, which would report our reading of its stacks";
    const char *reason = nl_cfi_start();
    if (reason)
        return reason;
    nl_sampler_watch_forks();
    nl_libraries_refresh();
    nl_python_find();
    nl_sampling_signal_take(nl_on_timer, nl_rearm_spent_timer);
    if (nl_await_first_work(on_first_work))
        return NULL;
    return nl_heartbeat_start(make_round, ROUND_NS) == 0 ? NULL : "no thread could be started";
}

void nl_sampler_start_thread(void)
{
    nl_await_first_work(NULL);
    if (nl_process.shared.has_stacks)
        nl_heartbeat_start(make_round, ROUND_NS);
}

const char *nl_sampler_set(int wanted, void (*on_first_work)(void))
{
    if (!wanted && !nl_process.shared.has_stacks)
        return NULL;
    const char *reason = wanted ? prepare(on_first_work) : NULL;
    if (reason || !wanted) {
        nl_await_first_work(NULL);
        nl_heartbeat_stop(make_round);
    }
    nl_lock();
    nl_process.shared.has_stacks = wanted && !reason;
    nl_process_publish();
    nl_unlock();
    pthread_mutex_lock(&lock);
    set_rate(reason ? 0 : wanted);
    pthread_mutex_unlock(&lock);
    if (wanted && !reason)
        nl_debug("the sampler has started, with %d samples a second", wanted);
    return reason;
}
