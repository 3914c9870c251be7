#include "recorder/stillness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/ancestry.h"
#include "base/nanoseconds.h"
#include "base/proc.h"
#include "recorder/handler.h"
#include "recorder/registry.h"

/* What a loop that only polls may spend outside MPI: for each turn, and for each time that it sleeps. */
enum { TURN_NS = 500, SLEEP_NS = 100000 };

/* Less than these is the ticking of helper threads, and our own reading of /proc. */
#define LEAST_WORK_SHARE 0.01
enum { LEAST_IO_BYTES = 4096 };

static uint64_t thread_number(pid_t thread, const char *file, const char *title)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/%s", (int)thread, file);
    return nl_proc_number(path, title);
}

/* Entries are added under the lock, so taking it makes all that are counted visible. */
static uint32_t count_entries(const nl_handler *handler, nl_block_kind kind)
{
    nl_lock();
    uint32_t count = nl_atomic_load(&handler->tables[kind].count);
    nl_unlock();
    return count;
}

static void add_events(nl_thread_look *look, const nl_handler *handler)
{
    for (uint32_t i = 1, count = count_entries(handler, NL_NODES); i < count; i++) {
        const nl_recorded_node *node = nl_handler_node(handler, i);
        nl_meaning meaning = nl_id_meaning((nestlog_id)node->key);
        if (nl_is_poll(meaning.call)) {
            look->polls += nl_atomic_load(&node->calls);
            look->poll_ticks += nl_atomic_load(&node->ticks);
            look->is_polling |= nl_atomic_load(&node->began) != NL_CLOSED;
        } else {
            look->progress += nl_atomic_load(&node->calls);
            bool is_wait = meaning.category == NL_OF_MPI || meaning.category == NL_OF_WAITS;
            look->is_waiting |= is_wait && nl_atomic_load(&node->began) != NL_CLOSED;
        }
    }
    for (uint32_t i = 1, count = count_entries(handler, NL_TRANSFERS); i < count; i++) {
        const nl_recorded_transfers *transfers = nl_pair_map_at(&handler->tables[NL_TRANSFERS], NL_TRANSFERS, i);
        look->progress += nl_atomic_load(&transfers->amounts[NL_BYTES_RECEIVED]);
    }
}

static nl_thread_look look_at(const nl_handler *handler)
{
    nl_thread_look look = {0};
    add_events(&look, handler);
    pid_t thread = handler->thread_id;
    if (thread)
        look.cpu_ns = nl_read_ns(nl_cpu_clock_of(thread));
    return look;
}

/* The part of a thread's processor time between two looks that went to waiting. */
static double waiting_ns(const nl_thread_look *then, const nl_thread_look *now, double wall_ns, double ns_per_tick)
{
    double cpu_ns = (double)nl_ticks_between(then->cpu_ns, now->cpu_ns);
    double polls = (double)nl_ticks_between(then->polls, now->polls);
    if (then->is_waiting && now->is_waiting)
        return cpu_ns;
    double outside_ns = wall_ns - (double)nl_ticks_between(then->poll_ticks, now->poll_ticks) * ns_per_tick;
    double sleeps = fmin(polls, (double)nl_ticks_between(then->sleeps, now->sleeps));
    return cpu_ns - fmax(fmin(cpu_ns, outside_ns) - polls * TURN_NS - sleeps * SLEEP_NS, 0);
}

/* An average cannot tell a loop that only polls from bursts of polls between spells of work. A few short looks can. */
static bool is_caught_working(const nl_handler *handler)
{
    enum { PEEKS = 16, PEEK_US = 500, LEAST_WORK_NS = 300000 };
    nl_thread_look then = look_at(handler);
    for (int i = 0; i < PEEKS; i++) {
        usleep(PEEK_US);
        nl_thread_look now = look_at(handler);
        if (now.polls == then.polls && !now.is_polling && !now.is_waiting && now.cpu_ns > then.cpu_ns + LEAST_WORK_NS)
            return true;
        then = now;
    }
    return false;
}

/* A clock of the program's need not tell the time. */
static double real_ns_per_tick(void)
{
    nl_lock();
    nl_clock clock = nl_process.shared.clock;
    nl_unlock();
    return clock.is_users ? 0 : nl_clock_ns_per_tick(&clock);
}

typedef NL_ARRAY(const nl_handler *) handler_list;

/* Takes their waiting off the work, and returns whether any has moved. While one is paused, its calls are not seen. */
static bool look_at_threads(nl_stillness *stillness, double wall_ns, handler_list *pollers)
{
    double ns_per_tick = real_ns_per_tick();
    bool has_moved = false;
    for (const nl_handler *handler = nl_handler_first(); handler; handler = handler->next) {
        while (stillness->threads.count <= handler->number && !stillness->threads.failed)
            NL_APPEND(&stillness->threads, (nl_thread_look){0});
        if (stillness->threads.failed)
            return true;
        nl_thread_look *then = &stillness->threads.items[handler->number], now = look_at(handler);
        if (now.polls)
            now.sleeps = thread_number(handler->thread_id, "status", "voluntary_ctxt_switches");
        has_moved |= now.progress != then->progress || __atomic_load_n(&handler->pauses, __ATOMIC_RELAXED);
        stillness->work_ns -= waiting_ns(then, &now, wall_ns, ns_per_tick);
        if (handler->number == 0)
            stillness->is_outside_mpi = !now.is_waiting && now.polls == then->polls;
        if (now.polls != then->polls)
            NL_APPEND(pollers, handler);
        *then = now;
    }
    return has_moved;
}

/* Of the process and its descendants, less the calling thread's. */
static uint64_t others_cpu_ns(void)
{
    uint64_t ns = nl_read_ns(CLOCK_PROCESS_CPUTIME_ID) - nl_read_ns(CLOCK_THREAD_CPUTIME_ID);
    struct rusage ended = {0};
    getrusage(RUSAGE_CHILDREN, &ended);
    return ns + (uint64_t)nl_processor_ns(&ended) + nl_descendants_cpu_ns();
}

static uint64_t others_count(const char *title)
{
    return nl_proc_number("/proc/self/io", title) - thread_number((pid_t)syscall(SYS_gettid), "io", title);
}

/* Sampling reads stacks through a file, so with stacks only what comes from a disk counts as read. */
static uint64_t others_io_bytes(void)
{
    return others_count("wchar") + others_count("read_bytes") +
           (nl_process.shared.has_stacks ? 0 : others_count("rchar"));
}

/* The work is summed over the looks, so that errors of reading two clocks in turn cancel. It never goes below zero, as
 * it would when a child's time drops out of the total. */
void nl_stillness_look(nl_stillness *stillness, uint64_t longest_ns)
{
    uint64_t now_ns = nl_system_ns(), wall_ns = now_ns - stillness->looked_ns;
    handler_list pollers = {0};
    bool has_moved = look_at_threads(stillness, (double)wall_ns, &pollers) || !stillness->looked_ns;
    uint64_t cpu_ns = others_cpu_ns(), io_bytes = others_io_bytes();
    stillness->work_ns = fmax(stillness->work_ns + (double)(int64_t)(cpu_ns - stillness->cpu_ns), 0);
    stillness->still_ns += NL_MIN(wall_ns, longest_ns);
    has_moved |= stillness->work_ns > LEAST_WORK_SHARE * fmax((double)stillness->still_ns, NL_SECOND_NS) ||
                 nl_ticks_between(stillness->io_bytes, io_bytes) >= LEAST_IO_BYTES;
    for (uint32_t i = 0; !has_moved && i < pollers.count; i++)
        has_moved = is_caught_working(pollers.items[i]);
    free(pollers.items);
    if (has_moved) {
        stillness->still_ns = 0;
        stillness->work_ns = 0;
        stillness->io_bytes = io_bytes;
    }
    stillness->looked_ns = now_ns;
    stillness->cpu_ns = cpu_ns;
}
