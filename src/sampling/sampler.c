#include "sampling/sampler.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/debug.h"
#include "base/descriptors.h"
#include "base/error.h"
#include "base/launch.h"
#include "base/nanoseconds.h"
#include "recorder/storage/heartbeat.h"
#include "recorder/thread.h"
#include "sampling/first_work.h"
#include "sampling/sample_table.h"
#include "sampling/signal_handler.h"
#include "sampling/unwind/cfi.h"

#define TASKS "/proc/self/task"

enum { ROUND_NS = NL_SECOND_NS / 32 };

/* All of this is under `lock`, which is taken before the process's. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int rate;
static nl_held_file tasks;
static uint32_t slot_count, round_number;
static struct slot {
    pid_t id; /* 0 if it is free */
    uint32_t seen_in_round, rounds;
    bool has_timer;
} slots[NL_MAX_SAMPLED_THREADS];

static bool read_about(pid_t id, const char *file, char *text, size_t size)
{
    char path[64];
    nl_held_file held = {0};
    snprintf(path, sizeof path, TASKS "/%d/%s", (int)id, file);
    ssize_t length = nl_held_open(&held, path, O_RDONLY) ? pread(held.descriptor, text, size - 1, 0) : -1;
    nl_held_close(&held);
    text[NL_MAX(length, 0)] = '\0';
    return length > 0;
}

/* Such a thread could receive our signal from sigwait. During sigwait the kernel shows the awaited signals as
 * unblocked, so its system call is checked too. */
static bool blocks_signal(pid_t id)
{
    char text[4096];
    const char *mask = read_about(id, "status", text, sizeof text) ? strstr(text, "SigBlk:") : NULL;
    if (!mask || strtoull(mask + strlen("SigBlk:"), NULL, 16) >> (NL_SAMPLING_SIGNAL - 1) & 1)
        return true;
    return read_about(id, "syscall", text, sizeof text) && strtol(text, NULL, 10) == SYS_rt_sigtimedwait;
}

static void start_timer(struct slot *slot)
{
    uint32_t number = (uint32_t)(slot - slots);
    clockid_t clock = nl_cpu_clock_of(slot->id);
    struct timespec used;
    if (clock_gettime(clock, &used) != 0)
        return;
    nl_sampled_thread *thread = nl_sampled_threads[number];
    if (!thread && (thread = mmap(NULL, sizeof *thread, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) == MAP_FAILED)
        return;
    thread->number = number;
    thread->cpu_ns = (uint64_t)nl_timespec_ns(used);
    thread->period_ns = NL_SECOND_NS / rate;
    nl_sampled_threads[number] = thread;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = NL_SAMPLING_SIGNAL,
                             .sigev_value.sival_ptr = (void *)&nl_sampled_threads[number],
                             ._sigev_un._tid = slot->id};
    timer_t timer;
    if (!(slot->has_timer = timer_create(clock, &event, &timer) == 0))
        return;
    thread->timer = timer;
    nl_arm_timer(thread);
}

static void stop_timer(struct slot *slot)
{
    if (slot->has_timer)
        timer_delete(nl_sampled_threads[slot - slots]->timer);
    slot->has_timer = false;
}

/* glibc starts a thread with all signals blocked, so a thread that blocks ours is checked again. Each check opens a
 * file, so the interval between checks doubles. */
static void visit_thread(pid_t id)
{
    struct slot *own = NULL, *spare = slot_count < NL_MAX_SAMPLED_THREADS ? &slots[slot_count] : NULL;
    for (uint32_t i = slot_count; i-- && !own;) {
        own = slots[i].id == id ? &slots[i] : NULL;
        spare = slots[i].id ? spare : &slots[i];
    }
    if (!own && spare)
        *(own = spare) = (struct slot){.id = id};
    if (!own)
        return;
    slot_count = NL_MAX(slot_count, (uint32_t)(own - slots) + 1);
    own->rounds++;
    bool is_due = (own->rounds & (own->rounds - 1)) == 0;
    own->seen_in_round = round_number;
    if (!own->has_timer && is_due && !blocks_signal(id))
        start_timer(own);
}

static bool visit_threads(void)
{
    _Alignas(struct dirent64) char entries[8192];
    if (!nl_held_is_ours(&tasks) && !nl_held_open(&tasks, TASKS, O_RDONLY | O_DIRECTORY))
        return false;
    lseek(tasks.descriptor, 0, SEEK_SET);
    for (long bytes; (bytes = syscall(SYS_getdents64, tasks.descriptor, entries, sizeof entries)) > 0;)
        for (const struct dirent64 *entry = (void *)entries; (const char *)entry < entries + bytes;
             entry = (const void *)((const char *)entry + entry->d_reclen))
            if (entry->d_name[0] != '.')
                visit_thread((pid_t)strtol(entry->d_name, NULL, 10));
    return true;
}

/* A listing may miss a thread while others end. A slot's stack must not go to another while its thread lives. */
static void release_ended_threads(void)
{
    NL_EACH (struct slot, slot, slots, slot_count) {
        if (slot->id && slot->seen_in_round != round_number && syscall(SYS_tgkill, getpid(), slot->id, 0) != 0) {
            stop_timer(slot);
            slot->id = 0;
        }
    }
}

static void empty_buffers(void)
{
    static nl_stack_sample sample;
    nl_safe_read_prepare();
    for (uint32_t i = 0; i < slot_count; i++) {
        nl_sampled_thread *thread = nl_sampled_threads[i];
        for (const nl_stack_sample *taken; thread && (taken = nl_buffer_take(&thread->buffer));) {
            nl_sample_finish(&sample, taken);
            if (!nl_lock_take_within_a_second(NL_PROCESS_LOCK))
                return;
            nl_sample_table_add(&sample);
            nl_unlock();
        }
    }
}

static bool is_signal_unused(void)
{
    struct sigaction action;
    sigaction(NL_SAMPLING_SIGNAL, NULL, &action);
    return action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN;
}

static void set_rate(int wanted)
{
    NL_EACH (struct slot, slot, slots, slot_count) {
        stop_timer(slot);
        slot->rounds = 0;
    }
    rate = wanted;
    if (rate)
        visit_threads();
    else
        nl_held_close(&tasks);
}

static void stop_if_signal_is_taken(void)
{
    if (!rate || nl_on_timer_is_set())
        return;
    set_rate(0);
    nl_warn("sampling has stopped, since the program has taken SIGWINCH for itself");
}

static void make_round(void)
{
    pthread_mutex_lock(&lock);
    empty_buffers(); /* first, while the list still has the libraries that have gone */
    stop_if_signal_is_taken();
    if (rate) {
        round_number++;
        nl_libraries_refresh();
        if (visit_threads())
            release_ended_threads();
    }
    pthread_mutex_unlock(&lock);
}

void nl_sampler_collect(void)
{
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec += 2; /* a signal handler that exits may have interrupted what the round waits for */
    if (!nl_process.shared.has_stacks || pthread_mutex_timedlock(&lock, &due) != 0)
        return;
    empty_buffers();
    stop_if_signal_is_taken();
    pthread_mutex_unlock(&lock);
    if (nl_first_work_is_overdue())
        nl_warn("only the start of the run is sampled, since there was no safe moment to start our thread");
    static bool has_warned;
    nl_handler *own = nl_handler_if_any();
    if (own && !has_warned && (has_warned = nl_sample_table_is_full()))
        nl_count_warning(own, NL_WARNING_TOO_MANY_STACKS, 0, 0);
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
    after_fork();
}

/* A round holds the loader's lock at times, which a child must not inherit. */
static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, in_child);
}

static const char *prepare(void (*on_first_work)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (nl_is_under_valgrind())
        return "the program runs under Valgrind, which would report our reading of its stacks";
    const char *reason = nl_cfi_start();
    if (reason)
        return reason;
    if (!is_signal_unused() && !nl_on_timer_is_set())
        return "the program has a handler for SIGWINCH, which sampling needs";
    pthread_once(&once, watch_forks);
    nl_libraries_refresh();
    nl_on_timer_set();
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
