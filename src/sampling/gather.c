#include "sampling/gather.h"

#include <stdlib.h>

#include "base/nanoseconds.h"
#include "recorder/timeline.h"
#include "sampling/blocked.h"
#include "sampling/sample_table.h"
#include "sampling/signal_handler.h"
#include "sampling/system_calls.h"
#include "sampling/task_files.h"
#include "sampling/timers.h"

enum { THREADS_WITH_OPEN_FILES = 32, UNWATCHED_NS = NL_SECOND_NS / 8 };

typedef struct {
    pid_t id;
    const nl_handler *handler;
    nl_held_file state_file, queue_file;
    uint64_t at_ns, cpu_ns; /* at the last look */
    uint64_t queue_ns;      /* when it was last read */
    int64_t off_core_ns;    /* since then */
    int64_t owed_ns;        /* of sleep that has no frame yet */
    uint64_t uncounted_ns;  /* of sleep that has a frame, but is short of a whole sample */
    double recent_cpu_ns, recent_queue_ns;
    bool was_watched, is_blocked, has_timeline;
    uint32_t frame; /* in which it is; 0 if that time is passed over */
} watch;

static watch watches[NL_MAX_SAMPLED_THREADS];
static uint32_t watch_count;
static long period_ns; /* between the samples of a running thread */
static uint64_t unsampled_ns[NL_SAMPLING_GAPS];
static struct {
    uint32_t number;
    uint64_t until_ns;
} blocking_main;

static nl_stack_sample sample; /* too large for a small stack */

static uint32_t number_of(const watch *thread)
{
    return (uint32_t)(thread - watches);
}

static nl_held_file *if_kept(watch *thread, nl_held_file *file)
{
    return number_of(thread) < THREADS_WITH_OPEN_FILES ? file : NULL;
}

static uint64_t read_queue_ns(watch *thread, nl_held_file *held)
{
    char text[96], *rest;
    if (!nl_task_read(thread->id, "schedstat", held, text, sizeof text))
        return thread->queue_ns;
    strtoull(text, &rest, 10);
    return strtoull(rest, NULL, 10);
}

static void forget(watch *thread)
{
    nl_held_close(&thread->state_file);
    nl_held_close(&thread->queue_file);
    *thread = (watch){0};
}

void nl_gather_reset(long timers_period_ns)
{
    NL_EACH (watch, thread, watches, watch_count)
        forget(thread);
    struct timespec tick = {0}; /* the timers fire no more often than this */
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    period_ns = NL_MAX(timers_period_ns, tick.tv_nsec);
    blocking_main.until_ns = 0;
}

/* --- Running --- */

static void empty_buffer(const watch *thread)
{
    const double least_share = 0.01;
    double no_core_share = thread->recent_cpu_ns > 0 ? thread->recent_queue_ns / thread->recent_cpu_ns : 0;
    nl_sampled_thread *sampled = nl_sampled_threads[number_of(thread)];
    for (const nl_stack_sample *taken; sampled && (taken = nl_buffer_take(&sampled->buffer));) {
        nl_sample_finish(&sample, taken);
        sample.activity = nl_activity_of_running(&sample);
        if (!nl_lock_take_within_a_second(NL_PROCESS_LOCK))
            return;
        nl_sample_table_add(&sample, no_core_share < least_share ? 0 : no_core_share);
        nl_unlock();
    }
}

/* How long it has slept, as far as is news. The scheduler counts a wait for a core only when that ends, so this may be
 * too much now, and negative the next time. A thread that keeps its core costs no reading. */
static int64_t find_sleep(watch *thread, uint64_t window_ns, uint64_t ran_ns)
{
    enum { PARTS_OF_A_WINDOW = 64, RECENT_NS = NL_SECOND_NS / 8 };
    int64_t slept_ns = 0;
    thread->off_core_ns += (int64_t)(window_ns - ran_ns);
    if (thread->off_core_ns > (int64_t)(window_ns / PARTS_OF_A_WINDOW)) {
        uint64_t queue_ns = read_queue_ns(thread, if_kept(thread, &thread->queue_file));
        slept_ns = thread->off_core_ns - (int64_t)(queue_ns - thread->queue_ns);
        thread->recent_queue_ns += (double)(queue_ns - thread->queue_ns);
        thread->queue_ns = queue_ns;
        thread->off_core_ns = 0;
    }
    if ((thread->recent_cpu_ns += (double)ran_ns) > RECENT_NS) {
        thread->recent_cpu_ns /= 2;
        thread->recent_queue_ns /= 2;
    }
    return slept_ns;
}

/* --- Sleeping --- */

static const nl_handler *handler_of(watch *thread)
{
    if (thread->handler && thread->handler->thread_id == thread->id)
        return thread->handler;
    for (thread->handler = nl_handler_first(); thread->handler && thread->handler->thread_id != thread->id;)
        thread->handler = thread->handler->next;
    return thread->handler;
}

static uint32_t find_frame(void)
{
    if (!nl_lock_take_within_a_second(NL_PROCESS_LOCK))
        return 0;
    uint32_t frame = nl_sample_table_find(&sample);
    nl_unlock();
    return frame;
}

/* Gives the frame in which it is blocked up to `ns` of what is owed. It was there between the two instants. */
static void settle(watch *thread, int64_t ns, uint64_t from_ns, uint64_t until_ns)
{
    ns = NL_MAX(NL_MIN(ns, thread->owed_ns), 0);
    thread->owed_ns -= ns;
    if (!thread->frame || !ns || !nl_lock_take_within_a_second(NL_PROCESS_LOCK))
        return;
    thread->uncounted_ns += (uint64_t)ns;
    nl_sample_table_count(thread->frame, thread->uncounted_ns / (uint64_t)period_ns, (uint64_t)ns);
    thread->uncounted_ns %= (uint64_t)period_ns;
    if (thread->has_timeline)
        nl_timeline_record_wait(thread->frame, from_ns, until_ns);
    nl_unlock();
}

/* Whether it is blocked, and has not run since this look began. */
static bool find_blocked(watch *thread, int64_t slept_ns, uint32_t *frame)
{
    nl_whereabouts place = nl_whereabouts_of(handler_of(thread), number_of(thread));
    nl_sampled_thread *sampled = nl_sampled_threads[number_of(thread)];
    nl_python_thread *python = sampled ? &sampled->python : &(nl_python_thread){0};
    nl_thread_state seen = nl_sample_blocked(thread->id, if_kept(thread, &thread->state_file), python, &place, &sample);
    thread->has_timeline = place.has_timeline;
    if (place.is_main && seen == NL_SEEN_NOTHING)
        unsampled_ns[NL_STATE_HIDDEN] += (uint64_t)slept_ns;
    if (place.is_main && seen == NL_SEEN_BLOCKED) {
        blocking_main.number = number_of(thread);
        blocking_main.until_ns = thread->at_ns + NL_SECOND_NS;
    }
    if (seen == NL_SEEN_RUNNING || seen == NL_SEEN_NOTHING || nl_read_ns(nl_cpu_clock_of(thread->id)) != thread->cpu_ns)
        return false;
    *frame = seen == NL_SEEN_BLOCKED ? find_frame() : 0;
    return true;
}

/* Before we had a thread, nobody saw where the main thread slept. That time goes to its open event. */
static void settle_unwatched(watch *thread)
{
    nl_whereabouts place = nl_whereabouts_of(handler_of(thread), number_of(thread));
    if (!place.is_main || place.is_hidden)
        return;
    sample.anchor = place.anchor;
    sample.activity = NL_BLOCKED;
    sample.generation = __atomic_load_n(&nl_process.shared.generation, __ATOMIC_RELAXED);
    sample.event_code = sample.frame_count = 0;
    sample.is_whole = true;
    thread->frame = find_frame();
    settle(thread, thread->owed_ns, 0, 0);
}

/* A sleep that lies between two looks is owed to the next that is seen. A virtual machine's stolen time looks like
 * such sleep, so only a few windows' worth is kept. */
static void account(watch *thread, uint64_t before_ns, uint64_t ran_ns)
{
    enum { WINDOWS_OWED = 4 };
    uint64_t now_ns = thread->at_ns, window_ns = now_ns - before_ns;
    if (thread->is_blocked && !ran_ns) {
        thread->owed_ns += (int64_t)window_ns;
        settle(thread, INT64_MAX, before_ns, now_ns);
        return;
    }
    int64_t slept_ns = find_sleep(thread, window_ns, ran_ns);
    int64_t most_ns = WINDOWS_OWED * NL_MAX((int64_t)window_ns, period_ns);
    thread->owed_ns = NL_MAX(NL_MIN(thread->owed_ns + slept_ns, most_ns), -most_ns);
    if (!thread->was_watched && window_ns > UNWATCHED_NS)
        settle_unwatched(thread);
    slept_ns = NL_MAX(slept_ns, 0);
    uint32_t frame = 0;
    bool is_blocked = slept_ns && find_blocked(thread, slept_ns, &frame);
    int64_t earlier_ns = !thread->is_blocked ? 0 : is_blocked ? slept_ns / 2 : slept_ns;
    settle(thread, earlier_ns, before_ns, before_ns + (uint64_t)earlier_ns);
    empty_buffer(thread);
    thread->frame = frame;
    if ((thread->is_blocked = is_blocked))
        settle(thread, INT64_MAX, now_ns - (uint64_t)(slept_ns - earlier_ns), now_ns);
}

static void look_at(watch *thread, pid_t our_thread)
{
    nl_known_thread known = nl_timers_thread(number_of(thread));
    if (thread->id != known.id) {
        empty_buffer(thread);
        forget(thread);
        *thread = (watch){.id = known.id, .at_ns = known.born_ns};
    }
    struct timespec used;
    if (!known.id || clock_gettime(nl_cpu_clock_of(known.id), &used) != 0) {
        empty_buffer(thread);
        if (known.id)
            nl_timers_forget(number_of(thread), known.id);
        return;
    }
    uint64_t before_ns = thread->at_ns, ran_ns = (uint64_t)nl_timespec_ns(used) - thread->cpu_ns;
    thread->at_ns = nl_system_ns();
    thread->cpu_ns += ran_ns;
    if (known.id == our_thread)
        return;
    if (!before_ns) {
        thread->queue_ns = read_queue_ns(thread, NULL);
        empty_buffer(thread);
        return;
    }
    if (!known.has_timer && ran_ns)
        unsampled_ns[nl_sampling_signal_is_lost() ? NL_SIGNAL_TAKEN : known.gap] += ran_ns;
    account(thread, before_ns, ran_ns);
    thread->was_watched = true;
}

void nl_gather_all(pid_t our_thread)
{
    nl_safe_read_prepare();
    watch_count = nl_timers_count();
    NL_EACH (watch, thread, watches, watch_count)
        look_at(thread, our_thread);
}

bool nl_main_thread_blocks(void)
{
    const watch *thread = &watches[blocking_main.number];
    return thread->id && thread->at_ns < blocking_main.until_ns;
}

void nl_gather_main_thread(void)
{
    look_at(&watches[blocking_main.number], 0);
}

uint64_t nl_take_unsampled_ns(nl_sampling_gap gap)
{
    enum { SHORT_NS = NL_SECOND_NS / 50 };
    uint64_t ns = unsampled_ns[gap] < SHORT_NS ? 0 : unsampled_ns[gap];
    unsampled_ns[gap] -= ns;
    return ns;
}
