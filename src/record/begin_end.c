/* The fast paths are at the bottom; whatever is unusual about a call leads to the slow ones. */
#include <errno.h>

#include "record/followed.h"
#include "record/registry.h"
#include "record/stack.h"
#include "record/thread.h"
#include "record/timeline.h"

/* The fence may have events of its own, as Kokkos's has. */
static void fence(nl_handler *handler)
{
    nl_fence own = handler->shared.fence;
    if (!own.function || handler->is_fencing || handler->pauses)
        return;
    int their_errno = errno;
    handler->is_fencing = true;
    own.function(own.context);
    handler->is_fencing = false;
    errno = their_errno;
}

__attribute__((noinline)) static nestlog_status begin_slowly(nestlog_id id)
{
    if (id == NL_EXCLUDED_STAGE)
        return NESTLOG_OK;
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    fence(handler);
    nl_followed_read(handler);
    nestlog_status status = nl_stack_begin(handler, id);
    nl_handler_settle(handler);
    return status;
}

__attribute__((noinline)) static nestlog_status end_slowly(nestlog_id id)
{
    if (id == NL_EXCLUDED_STAGE)
        return NESTLOG_OK;
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    fence(handler);
    nl_followed_read(handler);
    nestlog_status status = nl_stack_end(handler, id);
    nl_handler_settle(handler);
    return status;
}

/* The top level has just begun, but a moment came before that. Noting it is not billed to the event. */
__attribute__((noinline)) static nestlog_status begin_after_moment(nl_handler *handler, uint64_t now)
{
    nl_timeline_note(handler, handler->top - 1, now);
    nl_atomic_store(&handler->top->node->began, nl_clock_read(&handler->shared.clock));
    return NESTLOG_OK;
}

__attribute__((noinline)) static nestlog_status end_after_moment(nl_handler *handler, uint64_t now)
{
    nl_count_call(handler->top[1].node, now);
    nl_timeline_note(handler, handler->top + 1, now);
    return NESTLOG_OK;
}

/* The fast paths are compiled twice: for the cycle counter alone, and for any clock, such as a test's. */
typedef enum { CYCLES, ANY } clock_sort;

NL_INLINE uint64_t read_clock(const nl_handler *handler, clock_sort clock)
{
    return clock == CYCLES ? nl_cycles() : nl_clock_read(&handler->shared.clock);
}

/* Needs no check of the id or the depth: a path that is in the map has passed both. */
NL_INLINE nestlog_status begin_quickly(nl_handler *handler, nestlog_id id, clock_sort clock)
{
    nl_level *top = handler->top;
    if (NL_UNLIKELY(top->flags & NL_SLOW_CHILDREN || id < 0 || id == handler->step_id))
        return begin_slowly(id);
    nl_found child = nl_pair_map_find(&handler->tables[NL_NODES], NL_NODES, nl_pair(top->index, id));
    if (NL_UNLIKELY(!child.entry))
        return begin_slowly(id);
    top[1] = (nl_level){.node = child.entry, .index = child.index, .id = id};
    handler->top = top + 1;
    uint64_t now = read_clock(handler, clock); /* last, so the lookup is not billed to it */
    if (NL_UNLIKELY(now >= handler->moment_ticks))
        return begin_after_moment(handler, now);
    nl_atomic_store(&((nl_recorded_node *)child.entry)->began, now);
    return NESTLOG_OK;
}

NL_INLINE nestlog_status end_quickly(nl_handler *handler, nestlog_id id, clock_sort clock)
{
    nl_level *top = handler->top;
    if (NL_UNLIKELY(top->id != id || top->flags & NL_SLOW_END))
        return end_slowly(id);
    handler->top = top - 1;
    uint64_t now = read_clock(handler, clock);
    if (NL_UNLIKELY(now >= handler->moment_ticks))
        return end_after_moment(handler, now);
    nl_count_call(top->node, now);
    return NESTLOG_OK;
}

__attribute__((noinline)) static nestlog_status begin_otherwise(nestlog_id id)
{
    nl_handler *handler = nl_this_handler;
    if (handler->plain_epoch != nl_atomic_load(&nl_epoch) || handler->sites)
        return begin_slowly(id);
    nl_followed_read(handler);
    return begin_quickly(handler, id, ANY);
}

__attribute__((noinline)) static nestlog_status end_otherwise(nestlog_id id)
{
    nl_handler *handler = nl_this_handler;
    if (handler->plain_epoch != nl_atomic_load(&nl_epoch))
        return end_slowly(id);
    nl_followed_read(handler);
    return end_quickly(handler, id, ANY);
}

NL_FAST_PATH nestlog_status(nestlog_begin)(nestlog_id id)
{
    int64_t epoch = nl_atomic_load(&nl_epoch);
    if (epoch < 0 || id == NL_EXCLUDED_EVENT)
        return NESTLOG_OK;
    nl_handler *handler = nl_this_handler;
    return NL_UNLIKELY(handler->quick_epoch != epoch) ? begin_otherwise(id) : begin_quickly(handler, id, CYCLES);
}

NL_FAST_PATH nestlog_status(nestlog_end)(nestlog_id id)
{
    int64_t epoch = nl_atomic_load(&nl_epoch);
    if (epoch < 0 || id == NL_EXCLUDED_EVENT)
        return NESTLOG_OK;
    nl_handler *handler = nl_this_handler;
    return NL_UNLIKELY(handler->quick_epoch != epoch) ? end_otherwise(id) : end_quickly(handler, id, CYCLES);
}
