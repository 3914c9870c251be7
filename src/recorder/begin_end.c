/* nestlog_begin and nestlog_end. Read it from the bottom. A call takes one of three routes:
 *
 *   begin_fast, end_fast                  an event on a path that this thread has seen before
 *   begin_special_node, end_special_node  a known stage, step or child of a loop: more to record, nothing to check
 *   take_slow_path                        a new path, a pause, a reset, a mistake, or built-in metrics
 *
 * With stacks, a begin has to find its call site, and goes straight to the event stack.
 */
#include <errno.h>

#include "recorder/event_stack.h"
#include "recorder/metrics/external.h"
#include "recorder/registry.h"
#include "recorder/signal_context.h"
#include "recorder/thread.h"
#include "recorder/timeline.h"

/* A fence may begin events of its own, as that of Kokkos does, and those must not fence again. The C library's
 * calls on files get none, since they may come from inside the device's runtime, or from a signal handler. */
static void fence(nl_handler *handler)
{
    nl_fence own = handler->shared.fence;
    if (!own.function || handler->is_fencing || handler->pauses || nl_process.open_kernels || nl_is_recording_file_call)
        return;
    int their_errno = errno;
    handler->is_fencing = true;
    own.function(own.context);
    handler->is_fencing = false;
    errno = their_errno;
}

NL_INLINE bool is_ignored(nestlog_id id)
{
    return nl_is_off() || id == NL_EXCLUDED_EVENT || id == NL_EXCLUDED_STAGE;
}

__attribute__((noinline)) static nestlog_status take_slow_path(nestlog_id id,
                                                               nestlog_status (*step)(nl_handler *, nestlog_id))
{
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    fence(handler);
    nl_external_read(handler);
    nestlog_status status = step(handler, id);
    nl_handler_choose_mode(handler);
    return status;
}

nestlog_status nestlog_private_end_in_job(nestlog_id id)
{
    return is_ignored(id) ? NESTLOG_OK : take_slow_path(id, nl_event_stack_end);
}

/* The fast path has declined the call, but the handler is up to date. So a known path can skip the checks of the slow
 * path. */
__attribute__((noinline)) static nestlog_status begin_special_node(nestlog_id id, nl_handler *handler)
{
    if (is_ignored(id))
        return NESTLOG_OK;
    nl_found child = nl_pair_map_find(&handler->tables[NL_NODES], NL_NODES, nl_pair(handler->top->index, id));
    if (!child.entry || handler->top->flags & NL_IS_LOST)
        return take_slow_path(id, nl_event_stack_begin);
    nl_event_stack_enter(handler, id, child);
    return NESTLOG_OK;
}

__attribute__((noinline)) static nestlog_status end_special_node(nestlog_id id, nl_handler *handler)
{
    if (is_ignored(id))
        return NESTLOG_OK;
    bool may_move_base = handler->number != 0 && handler->top == handler->levels + 1;
    if (handler->top->id != id || handler->top == handler->levels || may_move_base)
        return take_slow_path(id, nl_event_stack_end);
    nl_event_stack_leave(handler);
    return NESTLOG_OK;
}

/* A timeline sample fell due before this begin, so it belongs to the parent. The clock is read again, so that recording
 * the sample is not billed to the event. */
__attribute__((noinline)) static nestlog_status begin_after_due_sample(nl_handler *handler, uint64_t now)
{
    nl_timeline_record(handler, handler->top - 1, now);
    nl_atomic_store(&handler->top->node->began, nl_clock_read(&handler->shared.clock));
    return NESTLOG_OK;
}

__attribute__((noinline)) static nestlog_status count_rare_call(nl_handler *handler, uint64_t now)
{
    nl_count_rare_call(handler, now);
    return NESTLOG_OK;
}

/* The fast paths are compiled twice: for the cycle counter alone, and for any clock, such as a test's. */
typedef enum { CYCLES, ANY } clock_sort;

NL_INLINE uint64_t read_clock(const nl_handler *handler, clock_sort clock)
{
    return clock == CYCLES ? nl_cycles() : nl_clock_read(&handler->shared.clock);
}

/* Needs no check of the id or the depth: a path that is in the map has passed both. */
NL_INLINE nestlog_status begin_fast(nl_handler *handler, nestlog_id id, clock_sort clock)
{
    nl_level *top = handler->top;
    if (NL_UNLIKELY(top->flags & NL_SLOW_CHILDREN || id < 0 || id == handler->step_id))
        return begin_special_node(id, handler);
    nl_found child = nl_pair_map_find(&handler->tables[NL_NODES], NL_NODES, nl_pair(top->index, id));
    if (NL_UNLIKELY(!child.entry))
        return begin_special_node(id, handler);
    nl_level_start(top + 1, id, child, 0);
    handler->top = top + 1;
    uint64_t now = read_clock(handler, clock); /* last, so the lookup is not billed to it */
    if (NL_UNLIKELY(now >= handler->next_sample_ticks))
        return begin_after_due_sample(handler, now);
    nl_atomic_store(&((nl_recorded_node *)child.entry)->began, now);
    return NESTLOG_OK;
}

NL_INLINE nestlog_status end_fast(nl_handler *handler, nestlog_id id, clock_sort clock)
{
    nl_level *top = handler->top;
    if (NL_UNLIKELY(top->id != id || top->flags))
        return end_special_node(id, handler);
    handler->top = top - 1;
    uint64_t now = read_clock(handler, clock);
    if (NL_UNLIKELY(now >= handler->next_sample_ticks || !nl_count_usual_call(top->node, now)))
        return count_rare_call(handler, now);
    return NESTLOG_OK;
}

/* The handler is not in the mode for the cycle counter: recording is off, the clock is a function, stacks are on, or
 * the handler has something to catch up with. */
__attribute__((noinline)) static nestlog_status begin_in_other_mode(nestlog_id id, nl_handler *handler)
{
    if (is_ignored(id))
        return NESTLOG_OK;
    if (handler->any_clock_epoch != nl_atomic_load(&nl_epoch))
        return take_slow_path(id, nl_event_stack_begin);
    nl_external_read(handler);
    if (!handler->sites)
        return begin_fast(handler, id, ANY);
    nestlog_status status = nl_event_stack_begin(handler, id);
    if (status != NESTLOG_OK) /* only then is a level open that is not recorded */
        nl_handler_choose_mode(handler);
    return status;
}

__attribute__((noinline)) static nestlog_status end_in_other_mode(nestlog_id id, nl_handler *handler)
{
    if (is_ignored(id))
        return NESTLOG_OK;
    if (handler->any_clock_epoch != nl_atomic_load(&nl_epoch))
        return take_slow_path(id, nl_event_stack_end);
    nl_external_read(handler);
    return end_fast(handler, id, ANY);
}

NL_FAST_PATH nestlog_status(nestlog_begin)(nestlog_id id)
{
    nl_handler *handler = nl_this_handler;
    if (NL_UNLIKELY(handler->begin_epoch != nl_atomic_load(&nl_epoch)))
        return begin_in_other_mode(id, handler);
    return begin_fast(handler, id, CYCLES);
}

NL_FAST_PATH nestlog_status(nestlog_end)(nestlog_id id)
{
    nl_handler *handler = nl_this_handler;
    if (NL_UNLIKELY(handler->end_epoch != nl_atomic_load(&nl_epoch)))
        return end_in_other_mode(id, handler);
    return end_fast(handler, id, CYCLES);
}
