#include "sampling/timers.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/nanoseconds.h"
#include "sampling/signal_handler.h"
#include "sampling/task_files.h"

/* The kernel checks these timers at its ticks. So a new thread is sampled at the first tick that finds it running. */
enum { AT_FIRST_TICK_NS = 50000 };

static nl_held_file tasks;

/* The rest is under `lock`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long period_ns;
static uint32_t slot_count, thread_count, first_free;
static struct slot {
    nl_known_thread thread;
    struct slot *next_in_bucket;
    uint32_t rounds;
} slots[NL_MAX_SAMPLED_THREADS], *buckets[NL_MAX_SAMPLED_THREADS];

static struct slot **link_to(pid_t id)
{
    struct slot **link = &buckets[(uint32_t)id % NL_COUNT(buckets)];
    while (*link && (*link)->thread.id != id)
        link = &(*link)->next_in_bucket;
    return link;
}

/* NULL if all are taken. */
static struct slot *slot_for(pid_t id)
{
    struct slot **link = link_to(id);
    if (*link || thread_count == NL_MAX_SAMPLED_THREADS)
        return *link;
    while (slots[first_free].thread.id)
        first_free++;
    slots[first_free] = (struct slot){.thread = {.id = id, .gap = NL_SIGNAL_BLOCKED}};
    slot_count = NL_MAX(slot_count, first_free + 1);
    thread_count++;
    return *link = &slots[first_free];
}

static nl_sampled_thread *memory_of(uint32_t number)
{
    if (nl_sampled_threads[number])
        return nl_sampled_threads[number];
    nl_sampled_thread *thread =
        mmap(NULL, sizeof *thread, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (thread == MAP_FAILED)
        return NULL;
    thread->number = number;
    nl_sampled_threads[number] = thread;
    return thread;
}

/* A new thread's first sample also stands for what the last thread with its number did after its last. */
static void start_timer(struct slot *slot, bool is_new)
{
    uint32_t number = (uint32_t)(slot - slots);
    clockid_t clock = nl_cpu_clock_of(slot->thread.id);
    nl_sampled_thread *thread = memory_of(number);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = NL_SAMPLING_SIGNAL,
                             .sigev_value.sival_ptr = (void *)&nl_sampled_threads[number],
                             ._sigev_un._tid = slot->thread.id};
    timer_t timer;
    slot->thread.gap = NL_TIMER_REFUSED;
    if (!(slot->thread.has_timer = thread && timer_create(clock, &event, &timer) == 0))
        return;
    thread->cpu_ns = nl_read_ns(clock) - (is_new ? thread->carried_ns : 0);
    thread->carried_ns = 0;
    thread->python.id = slot->thread.id == syscall(SYS_gettid) ? pthread_self() : 0;
    thread->period_ns = period_ns;
    thread->timer = timer;
    nl_arm_timer(thread, is_new ? AT_FIRST_TICK_NS : period_ns);
}

static void stop_timer(struct slot *slot, nl_sampling_gap gap)
{
    if (slot->thread.has_timer) {
        nl_sampled_threads[slot - slots]->fires_once = false;
        timer_delete(nl_sampled_threads[slot - slots]->timer);
    }
    slot->thread.has_timer = false;
    slot->thread.gap = gap;
}

static void release(struct slot *slot)
{
    stop_timer(slot, NL_SIGNAL_BLOCKED);
    *link_to(slot->thread.id) = slot->next_in_bucket;
    slot->thread.id = 0;
    first_free = NL_MIN(first_free, (uint32_t)(slot - slots));
    thread_count--;
}

uint32_t nl_timers_count(void)
{
    pthread_mutex_lock(&lock);
    uint32_t count = slot_count;
    pthread_mutex_unlock(&lock);
    return count;
}

nl_known_thread nl_timers_thread(uint32_t number)
{
    pthread_mutex_lock(&lock);
    nl_known_thread thread = slots[number].thread;
    pthread_mutex_unlock(&lock);
    return thread;
}

void nl_timers_forget(uint32_t number, pid_t ended)
{
    pthread_mutex_lock(&lock);
    if (slots[number].thread.id == ended)
        release(&slots[number]);
    pthread_mutex_unlock(&lock);
}

/* --- Threads that are found --- */

/* The folder has a link for each thread, beside the usual two. */
static bool knows_all_threads(void)
{
    struct stat folder;
    bool is_read = fstat(tasks.descriptor, &folder) == 0;
    pthread_mutex_lock(&lock);
    bool knows_all = is_read && folder.st_nlink == thread_count + 2;
    pthread_mutex_unlock(&lock);
    return knows_all;
}

static void list_threads(void)
{
    _Alignas(struct dirent64) char entries[8192];
    if ((!nl_held_is_ours(&tasks) && !nl_held_open(&tasks, NL_TASKS, O_RDONLY | O_DIRECTORY)) || knows_all_threads())
        return;
    lseek(tasks.descriptor, 0, SEEK_SET);
    for (long bytes; (bytes = syscall(SYS_getdents64, tasks.descriptor, entries, sizeof entries)) > 0;) {
        pthread_mutex_lock(&lock);
        for (const struct dirent64 *entry = (void *)entries; (const char *)entry < entries + bytes;
             entry = (const void *)((const char *)entry + entry->d_reclen))
            if (entry->d_name[0] != '.')
                slot_for((pid_t)strtol(entry->d_name, NULL, 10));
        pthread_mutex_unlock(&lock);
    }
}

typedef enum { UNBLOCKED, BLOCKED_BRIEFLY, BLOCKED } signal_state;

/* A thread that blocks our signal could receive it from sigwait. During sigwait the kernel shows the awaited signals as
 * unblocked, so its system call is checked too. */
static signal_state signal_state_of(pid_t id)
{
    char text[4096];
    const char *line = nl_task_read(id, "status", NULL, text, sizeof text) ? strstr(text, "SigBlk:") : NULL;
    if (!line)
        return BLOCKED;
    uint64_t mask = strtoull(line + strlen("SigBlk:"), NULL, 16);
    if (mask >> (NL_SAMPLING_SIGNAL - 1) & 1)
        return mask & NL_BRIEF_MASK ? BLOCKED_BRIEFLY : BLOCKED;
    bool waits = nl_task_read(id, "syscall", NULL, text, sizeof text) && strtol(text, NULL, 10) == SYS_rt_sigtimedwait;
    return waits ? BLOCKED : UNBLOCKED;
}

/* A thread may block the signal soon after its start, and glibc starts it with all blocked. So each is checked once,
 * and again while it has no timer. A check opens a file, so the interval between them doubles. */
static void check(struct slot *slot)
{
    pthread_mutex_lock(&lock);
    pid_t id = slot->thread.id;
    slot->rounds++;
    bool is_due = id && (slot->thread.has_timer ? slot->rounds == 1 : (slot->rounds & (slot->rounds - 1)) == 0);
    pthread_mutex_unlock(&lock);
    if (!is_due)
        return;
    signal_state state = signal_state_of(id);
    pthread_mutex_lock(&lock);
    if (slot->thread.id == id) {
        if (state == BLOCKED)
            stop_timer(slot, NL_SIGNAL_BLOCKED);
        else if (state == BLOCKED_BRIEFLY && slot->thread.has_timer)
            slot->rounds = 0; /* its own mask is still to be seen */
        else if (state == UNBLOCKED && !slot->thread.has_timer && period_ns)
            start_timer(slot, false);
    }
    pthread_mutex_unlock(&lock);
}

void nl_timers_update(void)
{
    list_threads();
    NL_EACH (struct slot, slot, slots, nl_timers_count())
        check(slot);
}

void nl_timers_set(long wanted_ns)
{
    pthread_mutex_lock(&lock);
    NL_EACH (struct slot, slot, slots, slot_count) {
        stop_timer(slot, NL_SIGNAL_BLOCKED);
        slot->rounds = 0;
    }
    period_ns = wanted_ns;
    pthread_mutex_unlock(&lock);
    if (wanted_ns)
        nl_timers_update();
    else
        nl_held_close(&tasks);
}

/* --- Threads that report themselves --- */

void nl_timers_add_own(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    pthread_mutex_lock(&lock);
    struct slot *slot = period_ns ? slot_for((pid_t)syscall(SYS_gettid)) : NULL;
    if (slot && !slot->thread.has_timer) {
        slot->thread.born_ns = nl_system_ns();
        if (!sigismember(&blocked, NL_SAMPLING_SIGNAL))
            start_timer(slot, true);
    }
    pthread_mutex_unlock(&lock);
}

/* A signal stack goes to the next thread with its number. False if the calling thread is on it, and so must keep it. */
static bool give_up_signal_stack(const nl_sampled_thread *of)
{
    stack_t present;
    bool has_it = of && sigaltstack(NULL, &present) == 0 && present.ss_sp == of->signal_stack;
    return !has_it || sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0;
}

void nl_timers_remove_own(void)
{
    pthread_mutex_lock(&lock);
    struct slot *slot = *link_to((pid_t)syscall(SYS_gettid));
    nl_sampled_thread *thread = slot ? nl_sampled_threads[slot - slots] : NULL;
    if (thread && slot->thread.has_timer) {
        stop_timer(slot, NL_SIGNAL_BLOCKED);
        thread->carried_ns = nl_ticks_between(thread->cpu_ns, nl_read_ns(CLOCK_THREAD_CPUTIME_ID));
    }
    if (slot && give_up_signal_stack(thread))
        release(slot);
    pthread_mutex_unlock(&lock);
}

void nl_timers_forget_all(void)
{
    pthread_mutex_init(&lock, NULL);
    for (uint32_t number = 0; number < slot_count; number++) {
        give_up_signal_stack(nl_sampled_threads[number]);
        if (nl_sampled_threads[number]) {
            nl_sampled_threads[number]->carried_ns = 0;
            nl_sampled_threads[number]->fires_once = false;
        }
    }
    memset(slots, 0, slot_count * sizeof *slots);
    memset(buckets, 0, sizeof buckets);
    period_ns = slot_count = thread_count = first_free = 0;
    nl_held_close(&tasks);
}
