#include "recorder/thread.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "recorder/callers/call_sites.h"
#include "recorder/event_stack.h"
#include "recorder/last_error.h"
#include "recorder/loop.h"
#include "recorder/metrics/builtin.h"
#include "recorder/metrics/external.h"
#include "recorder/place.h"
#include "recorder/registry.h"
#include "recorder/steps.h"
#include "recorder/timeline.h"

static nl_handler no_handler;
_Thread_local nl_handler *nl_this_handler = &no_handler;

static nl_handler *idle; /* of workers that have ended */
static bool has_main_thread;
static pthread_key_t thread_end;
static bool has_thread_end;

static void reset_tables(nl_handler *handler)
{
    for (nl_block_kind kind = 0; kind < NL_THREAD_TABLES; kind++)
        nl_pair_map_reset(&handler->tables[kind], kind, handler->shared.generation, handler->shared.reset_ticks);
    for (const nl_level *level = handler->top; level > handler->levels; level--)
        if (!(level->flags & NL_IS_UNRECORDED) && nl_recorded_level(level - 1)->flags & NL_IS_LOOP)
            nl_loop_saw_child(handler, nl_recorded_level(level - 1), level->id);
}

static void copy_shared(nl_handler *handler)
{
    nl_shared before = handler->shared;
    nl_lock();
    handler->seen_revision = nl_process.revision;
    handler->shared = nl_process.shared;
    nl_unlock();
    if (handler->shared.generation != before.generation) {
        reset_tables(handler);
        nl_steps_reset(handler);
        handler->inherited_ticks.count = 0;
        nl_external_take_gains(handler, false);
    }
    if (handler->shared.generation != before.generation || handler->shared.builtin_revision != before.builtin_revision)
        nl_builtin_restart(handler);
    if (handler->shared.timeline.starts != before.timeline.starts)
        nl_timeline_follow_plan(handler);
    handler->step_id = handler->number == 0 ? handler->shared.step_id : 0;
    if (handler->shared.has_stacks && !handler->sites)
        handler->sites = calloc(1, sizeof(nl_call_sites));
}

void nl_handler_choose_mode(nl_handler *handler)
{
    nl_place_follow(handler);
    bool is_plain = handler->seen_epoch > 0 && !handler->pauses && !handler->unrecorded_levels &&
                    !handler->calls_too_deep && !handler->builtin.count && !handler->shared.fence.function;
    handler->any_clock_epoch = is_plain ? handler->seen_epoch : 0;
    handler->end_epoch = handler->shared.clock.now_ns || handler->external_counters ? 0 : handler->any_clock_epoch;
    handler->begin_epoch = handler->sites ? 0 : handler->end_epoch;
}

nl_handler *nl_handler_if_any(void)
{
    nl_handler *handler = nl_this_handler;
    if (handler == &no_handler)
        return NULL;
    int64_t epoch = atomic_load_explicit(&nl_epoch, memory_order_acquire);
    if (epoch != handler->seen_epoch) {
        handler->seen_epoch = epoch;
        if (handler->seen_revision != nl_process.revision)
            copy_shared(handler);
        nl_handler_choose_mode(handler);
    }
    return handler;
}

/* Needs the lock. */
static void make_idle(nl_handler *handler)
{
    handler->next_idle = idle;
    idle = handler;
}

static void on_thread_end(void *value)
{
    nl_handler *handler = value;
    if (nl_process.is_retired)
        return;
    nestlog_private_leave_ended_job();
    nl_atomic_store(nl_job_end_of(handler), NL_NO_JOB);
    nl_event_stack_close_all(nl_handler_if_any());
    nl_builtin_end_thread(&handler->builtin);
    nl_this_handler = &no_handler;
    handler->thread_id = 0;
    if (handler->number == 0)
        return; /* the root stays open, and no other thread becomes the main one */
    nl_lock();
    make_idle(handler);
    nl_unlock();
}

/* Another thread may have been anywhere in a begin or an end, so its stack need not have all its open nodes. */
static void forget_thread(nl_handler *handler)
{
    nl_builtin_forget(&handler->builtin);
    nl_event_stack_drop_all(handler);
    for (uint32_t i = 1; i < nl_atomic_load(&handler->tables[NL_NODES].count); i++)
        nl_atomic_store(&nl_handler_node(handler, i)->began, NL_CLOSED);
    handler->thread_id = 0;
    if (handler->number != 0)
        make_idle(handler);
}

void nl_handlers_forget_threads(void)
{
    idle = NULL;
    has_main_thread = false;
    nl_this_handler = &no_handler;
    for (nl_handler *handler = nl_handler_first(); handler; handler = handler->next)
        forget_thread(handler);
    nl_process.stage = nl_place_of(0, 0);
}

/* Needs the lock. The main thread's handler is made here, whichever thread comes first. */
static bool open_root(void)
{
    if (nl_process.started)
        return true;
    nl_handler *handler = nl_handler_first() ? nl_handler_first() : nl_registry_start() ? nl_handler_new() : NULL;
    if (!handler || !nl_handler_init_tables(handler))
        return false;
    if (!nl_process.has_clock)
        nl_process.shared.clock = nl_clock_default();
    nl_process.has_clock = true;
    nl_process.started = time(NULL);
    nl_process.stage = handler->base;
    has_thread_end = pthread_key_create(&thread_end, on_thread_end) == 0;
    nl_atomic_store(&handler->levels[0].node->began, nl_clock_read(&nl_process.shared.clock));
    return true;
}

static bool save_inherited_ticks(nl_handler *handler)
{
    handler->inherited_ticks.count = 0;
    handler->inherited_ticks.failed = false;
    for (uint32_t i = 0; i < nl_atomic_load(&handler->tables[NL_NODES].count); i++)
        NL_APPEND(&handler->inherited_ticks, nl_atomic_load(&nl_handler_node(handler, i)->ticks));
    return !handler->inherited_ticks.failed;
}

/* Needs the lock. */
static nl_handler *take_workers(void)
{
    nl_handler *handler = idle ? idle : nl_handler_new();
    if (!handler)
        return NULL;
    idle = handler == idle ? idle->next_idle : idle;
    if (save_inherited_ticks(handler) && nl_handler_init_tables(handler))
        return handler;
    make_idle(handler);
    return NULL;
}

static nl_handler *take_handler(bool may_be_main)
{
    may_be_main |= syscall(SYS_gettid) == getpid();
    nl_lock();
    nl_handler *handler = !open_root() ? NULL : may_be_main && !has_main_thread ? nl_handler_first() : take_workers();
    has_main_thread |= handler && may_be_main;
    nl_unlock();
    return handler;
}

nl_handler *nl_handler_start(bool may_be_main)
{
    if (nl_this_handler == &no_handler) {
        int their_errno = errno; /* choosing the clock reads a file that may be missing */
        nl_handler *handler = take_handler(may_be_main);
        errno = their_errno;
        if (!handler) {
            nl_set_error(NESTLOG_ERROR_MEMORY, "out of memory");
            return NULL;
        }
        if (has_thread_end)
            pthread_setspecific(thread_end, handler);
        handler->thread_id = (pid_t)syscall(SYS_gettid);
        handler->attached = handler->region_place = 0;
        handler->is_in_region = false;
        handler->external_counters = 0;
        handler->pauses = handler->seen_revision = handler->shared.builtin_revision = 0;
        handler->seen_epoch = 0;
        memset(handler->closed_early, 0, sizeof handler->closed_early);
        nl_this_handler = handler;
    }
    return nl_handler_if_any();
}
