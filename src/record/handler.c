/* A handler's life: made for a thread, kept up with what the process shares, and handed on when the thread ends. */
#include "record/handler.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "record/last_error.h"
#include "record/loop.h"
#include "record/place.h"
#include "record/registry.h"
#include "record/stack.h"

static nl_handler no_handler;
_Thread_local nl_handler *nl_this_handler = &no_handler;

static _Atomic(nl_handler *) first;
static nl_handler *last, *idle;
static pthread_key_t thread_end;
static bool has_thread_end;

nl_handler *nl_handler_first(void)
{
    return first;
}

/* Needs the lock. */
static nestlog_status add_entry(nl_handler *handler, nl_block_kind kind, const void *blank, nl_found *added)
{
    return nl_pair_map_add(&handler->tables[kind], kind, handler->number, handler->shared.generation, blank, added);
}

static nestlog_status find_or_add(nl_handler *handler, nl_block_kind kind, const void *blank, nl_found *found)
{
    *found = nl_pair_map_find(&handler->tables[kind], kind, *(const uint64_t *)blank);
    if (found->entry)
        return NESTLOG_OK;
    nl_lock();
    nestlog_status status = add_entry(handler, kind, blank, found);
    nl_unlock();
    return status;
}

nestlog_status nl_handler_entry(nl_handler *handler, nl_block_kind kind, const void *blank, nestlog_id id,
                                nl_found *found)
{
    nestlog_status status = find_or_add(handler, kind, blank, found);
    if (status == NESTLOG_OK)
        return status;
    bool is_limit = status == NESTLOG_ERROR_LIMIT;
    nl_handler_note(handler, is_limit ? NL_FACT_TOO_MANY : NL_FACT_NO_MEMORY, id, 0);
    return nl_refuse(status, "no room to record \"%.200s\": %s", nl_id_name(id),
                     is_limit ? "this thread has too many paths" : "out of memory");
}

void nl_handler_note(nl_handler *handler, nl_fact_kind kind, int32_t subject, nestlog_id detail)
{
    nl_note blank = {.key = nl_note_key(kind, subject, detail)};
    if (!nl_pair_map_find(&handler->tables[NL_NOTES], NL_NOTES, blank.key).entry) {
        if (handler->distinct_notes[kind] < NL_MAX_DISTINCT_FACTS - 1) /* the last is the one without names */
            handler->distinct_notes[kind]++;
        else
            blank.key = nl_note_key(kind, 0, 0);
    }
    nl_found found;
    if (find_or_add(handler, NL_NOTES, &blank, &found) == NESTLOG_OK)
        nl_increase(&((nl_note *)found.entry)->count, 1);
}

static void reset_node(nl_recorded_node *node, uint64_t now)
{
    _Atomic uint64_t *totals[] = {&node->calls, &node->ticks, &node->max_ticks, &node->squares_low,
                                  &node->squares_high};
    for (size_t i = 0; i < NL_COUNT(totals); i++)
        nl_atomic_store(totals[i], 0);
    nl_atomic_store(&node->min_ticks, UINT64_MAX);
    if (nl_atomic_load(&node->began) != NL_CLOSED)
        nl_atomic_store(&node->began, now);
}

static void reset_tables(nl_handler *handler)
{
    for (nl_block_kind kind = 0; kind < NL_THREAD_TABLES; kind++) {
        nl_pair_map *table = &handler->tables[kind];
        for (uint32_t i = kind != NL_NODES; i < nl_atomic_load(&table->count); i++) {
            void *entry = nl_pair_map_at(table, kind, i);
            if (kind == NL_NODES)
                reset_node(entry, handler->shared.reset_ticks);
            else if (kind == NL_CELLS)
                nl_atomic_store(&((nl_cell *)entry)->amount, 0);
            else if (kind == NL_LOOPS)
                nl_loop_reset(entry, handler->shared.reset_ticks);
            else
                nl_atomic_store(&((nl_note *)entry)->count, 0);
        }
        nl_pair_map_set_generation(table, handler->shared.generation);
    }
    for (const nl_level *level = handler->top; level > handler->levels; level--)
        if (!(level->flags & NL_IS_UNRECORDED))
            nl_loop_saw_child(handler, level - 1, level->id);
}

static void copy_shared(nl_handler *handler)
{
    nl_shared before = handler->shared;
    nl_lock();
    handler->seen_revision = nl_process.revision;
    handler->shared = nl_process.shared;
    nl_unlock();
    if (handler->shared.generation != before.generation)
        reset_tables(handler);
    if (handler->shared.generation != before.generation || handler->shared.meter_revision != before.meter_revision)
        nl_meters_restart(&handler->meters);
}

void nl_handler_settle(nl_handler *handler)
{
    nl_place_follow(handler);
    bool is_plain = !handler->shared.clock.now_ns && !handler->pauses && !handler->unrecorded_levels &&
                    !handler->calls_too_deep && !handler->meters.count;
    handler->quick_epoch = is_plain ? handler->seen_epoch : 0;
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
        nl_handler_settle(handler);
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
    if (nl_process.is_forked)
        return;
    nl_stack_unwind(nl_handler_if_any());
    nl_meters_end_thread(&handler->meters);
    nl_this_handler = &no_handler;
    if (handler->number == 0)
        return; /* the root stays open, and no other thread becomes the main one */
    nl_lock();
    make_idle(handler);
    nl_unlock();
}

/* Needs the lock. On the heap, where a program's leak checker can follow it to the indexes that it holds. */
static nl_handler *new_handler(void)
{
    nl_handler *handler = calloc(1, sizeof *handler);
    if (!handler)
        return NULL;
    for (int kind = 0; kind < NL_THREAD_TABLES; kind++)
        nl_pair_map_init(&handler->tables[kind]);
    handler->top = handler->levels;
    handler->number = last ? last->number + 1 : 0;
    handler->shared.generation = nl_process.shared.generation;
    if (last)
        last->next = handler;
    else
        first = handler;
    return last = handler;
}

/* Needs the lock. What a handler holds from the start: a root, and room to note that memory ran out. */
static bool furnish(nl_handler *handler)
{
    nl_found added;
    nl_note note = {.key = nl_note_key(NL_FACT_NO_MEMORY, 0, 0)};
    if (!nl_atomic_load(&handler->tables[NL_NOTES].count) && add_entry(handler, NL_NOTES, &note, &added) != NESTLOG_OK)
        return false;
    nl_recorded_node root = nl_blank_node(nl_pair(NL_NONE, NL_ROOT_ID));
    if (nl_atomic_load(&handler->tables[NL_NODES].count))
        return true;
    if (add_entry(handler, NL_NODES, &root, &added) != NESTLOG_OK)
        return false;
    handler->levels[0] = (nl_level){added.entry, 0, NL_ROOT_ID, NL_SLOW_END};
    handler->base = nl_place_of(0, 0);
    if (handler->number == 0) {
        if (!nl_process.has_clock)
            nl_process.shared.clock = nl_clock_default();
        nl_process.has_clock = true;
        nl_process.started = time(NULL);
        nl_process.stage = handler->base;
        has_thread_end = pthread_key_create(&thread_end, on_thread_end) == 0;
        nl_atomic_store(&handler->levels[0].node->began, nl_clock_read(&nl_process.shared.clock));
    }
    return true;
}

static nl_handler *take_handler(void)
{
    nl_lock();
    nl_handler *handler = NULL;
    if (nl_registry_start() && (handler = idle ? idle : new_handler())) {
        idle = handler == idle ? idle->next_idle : idle;
        if (!furnish(handler)) {
            make_idle(handler);
            handler = NULL;
        }
    }
    nl_unlock();
    return handler;
}

nl_handler *nl_handler_get(void)
{
    if (nl_this_handler == &no_handler) {
        int their_errno = errno; /* choosing the clock reads a file that may be missing */
        nl_handler *handler = take_handler();
        errno = their_errno;
        if (!handler) {
            nl_refuse(NESTLOG_ERROR_MEMORY, "out of memory");
            return NULL;
        }
        if (has_thread_end)
            pthread_setspecific(thread_end, handler);
        handler->attached = 0;
        handler->pauses = handler->seen_revision = handler->shared.meter_revision = 0;
        handler->seen_epoch = 0;
        memset(handler->closed_early, 0, sizeof handler->closed_early);
        nl_this_handler = handler;
    }
    return nl_handler_if_any();
}
