/* Begin and end. The fast paths are at the bottom; whatever is unusual about a call leads to the slow ones. */
#include "record/stack.h"

#include <string.h>

#include "record/last_error.h"
#include "record/loop.h"
#include "record/place.h"
#include "record/registry.h"

static inline void count_call(nl_recorded_node *node, uint64_t now)
{
    uint64_t ticks = nl_ticks_between(nl_atomic_load(&node->began), now);
    nl_atomic_store(&node->began, NL_CLOSED);
    if (NL_UNLIKELY(ticks < nl_atomic_load(&node->min_ticks)))
        nl_atomic_store(&node->min_ticks, ticks);
    if (NL_UNLIKELY(ticks > nl_atomic_load(&node->max_ticks)))
        nl_atomic_store(&node->max_ticks, ticks);
    nl_u128 squares = (nl_u128)ticks * ticks + nl_atomic_load(&node->squares_low);
    nl_atomic_store(&node->squares_low, (uint64_t)squares);
    if (NL_UNLIKELY(squares >> 64))
        nl_increase(&node->squares_high, (uint64_t)(squares >> 64));
    atomic_store_explicit(&node->ticks, nl_atomic_load(&node->ticks) + ticks, memory_order_release);
    atomic_store_explicit(&node->calls, nl_atomic_load(&node->calls) + 1, memory_order_release);
}

static nestlog_status refuse_unknown(nl_handler *handler, nestlog_id id)
{
    nl_handler_note(handler, NL_FACT_UNKNOWN_ID, id, handler->top->id);
    return nl_refuse(NESTLOG_ERROR_ARGUMENT, "%d is not the id of an event or a stage", id);
}

static void push_unrecorded(nl_handler *handler, nestlog_id id, bool is_lost)
{
    nl_level *level = ++handler->top;
    *level = (nl_level){level[-1].node, level[-1].index, id, NL_IS_UNRECORDED | (is_lost ? NL_IS_LOST : 0)};
    handler->unrecorded_levels++;
}

static nestlog_status push(nl_handler *handler, nestlog_id id)
{
    nl_level *parent = handler->top;
    if (handler->calls_too_deep || handler->base_depth + (parent - handler->levels) >= NL_MAX_DEPTH) {
        handler->calls_too_deep++;
        nl_handler_note(handler, NL_FACT_TOO_DEEP, id, 0);
        return nl_refuse(NESTLOG_ERROR_LIMIT, "\"%.200s\" is more than %d levels deep", nl_id_name(id), NL_MAX_DEPTH);
    }
    if (handler->pauses || parent->flags & NL_IS_LOST) {
        push_unrecorded(handler, id, parent->flags & NL_IS_LOST);
        return handler->pauses ? NESTLOG_OK : nl_refuse(NESTLOG_ERROR_LIMIT, "the enclosing event is not recorded");
    }
    nl_found child;
    nl_recorded_node blank = nl_blank_node(nl_pair(parent->index, id));
    nestlog_status status = nl_handler_entry(handler, NL_NODES, &blank, id, &child);
    if (status != NESTLOG_OK) {
        push_unrecorded(handler, id, true);
        return status;
    }
    nl_loop_saw_child(handler, parent, id);
    nl_meters_read(handler);
    *++handler->top = (nl_level){child.entry, child.index, id, id < 0 ? NL_SLOW_END : 0};
    if (id < 0)
        nl_place_publish_stage(handler);
    return NESTLOG_OK;
}

__attribute__((noinline)) static nestlog_status begin_slowly(nestlog_id id)
{
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    if (!nl_id_is_known(id))
        return refuse_unknown(handler, id);
    nestlog_status status = push(handler, id);
    nl_handler_settle(handler);
    if (status == NESTLOG_OK && !(handler->top->flags & NL_IS_UNRECORDED))
        nl_atomic_store(&handler->top->node->began, nl_clock_read(&handler->shared.clock));
    return status;
}

static void pop(nl_handler *handler, uint64_t now)
{
    const nl_level *level = handler->top;
    if (level->flags & NL_IS_UNRECORDED) {
        handler->unrecorded_levels--;
        handler->top--;
        return;
    }
    if (level->flags & NL_IS_LOOP)
        nl_loop_end_call(handler, now);
    count_call(level->node, now);
    nl_meters_read(handler);
    handler->top--;
    if (level->id < 0)
        nl_place_publish_stage(handler);
}

static nestlog_status refuse_not_open(nl_handler *handler, nestlog_id id)
{
    nestlog_id *early = handler->closed_early, *end = early + NL_COUNT(handler->closed_early);
    while (early < end && *early != id)
        early++;
    if (early < end)
        *early = 0;
    else
        nl_handler_note(handler, NL_FACT_NOT_OPEN, id, 0);
    return nl_refuse(NESTLOG_ERROR_NESTING, "\"%.200s\" ended, but was not open", nl_id_name(id));
}

static nestlog_status close_match(nl_handler *handler, nestlog_id id, uint64_t now)
{
    const nl_level *match = handler->top;
    while (match > handler->levels && match->id != id)
        match--;
    if (match == handler->levels)
        return refuse_not_open(handler, id);
    nestlog_status status = NESTLOG_OK;
    if (match != handler->top) {
        nl_handler_note(handler, NL_FACT_CROSSED_END, id, handler->top->id);
        status = nl_refuse(NESTLOG_ERROR_NESTING, "\"%.200s\" ended while \"%.200s\" was still open", nl_id_name(id),
                           nl_id_name(handler->top->id));
        for (ptrdiff_t i = 0; i < (ptrdiff_t)NL_COUNT(handler->closed_early); i++)
            handler->closed_early[i] = i < handler->top - match ? handler->top[-i].id : 0;
    }
    while (handler->top >= match)
        pop(handler, now);
    return status;
}

__attribute__((noinline)) static nestlog_status end_slowly(nestlog_id id)
{
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    uint64_t now = nl_clock_read(&handler->shared.clock);
    if (!nl_id_is_known(id))
        return refuse_unknown(handler, id);
    nestlog_status status = NESTLOG_OK;
    if (handler->calls_too_deep)
        handler->calls_too_deep--;
    else
        status = close_match(handler, id, now);
    nl_handler_settle(handler);
    return status;
}

void nl_stack_unwind(nl_handler *handler)
{
    handler->calls_too_deep = 0;
    if (handler->top == handler->levels)
        return;
    nl_handler_note(handler, NL_FACT_THREAD_EXIT, handler->top->id, 0);
    for (uint64_t now = nl_clock_read(&handler->shared.clock); handler->top > handler->levels;)
        pop(handler, now);
}

/* Needs no check of the id or the depth: a path that is in the map has passed both. */
NL_FAST_PATH nestlog_status(nestlog_begin)(nestlog_id id)
{
    int64_t epoch = nl_atomic_load(&nl_epoch);
    if (epoch < 0)
        return NESTLOG_OK;
    nl_handler *handler = nl_this_handler;
    nl_level *top = handler->top;
    if (NL_UNLIKELY(handler->quick_epoch != epoch || top->flags & NL_SLOW_CHILDREN || id < 0))
        return begin_slowly(id);
    nl_found child = nl_pair_map_find(&handler->tables[NL_NODES], NL_NODES, nl_pair(top->index, id));
    if (NL_UNLIKELY(!child.entry))
        return begin_slowly(id);
    top[1] = (nl_level){child.entry, child.index, id, 0};
    handler->top = top + 1;
    nl_atomic_store(&top[1].node->began, nl_cycles()); /* last, so the lookup is not billed to the event */
    return NESTLOG_OK;
}

NL_FAST_PATH nestlog_status(nestlog_end)(nestlog_id id)
{
    int64_t epoch = nl_atomic_load(&nl_epoch);
    if (epoch < 0)
        return NESTLOG_OK;
    nl_handler *handler = nl_this_handler;
    nl_level *top = handler->top;
    if (NL_UNLIKELY(handler->quick_epoch != epoch || top->id != id || top->flags & NL_SLOW_END))
        return end_slowly(id);
    handler->top = top - 1;
    count_call(top->node, nl_cycles());
    return NESTLOG_OK;
}
