/* A thread's open events and stages, with all that can be unusual about a begin or an end. */
#pragma once

#include "recorder/handler.h"

nestlog_status nl_event_stack_begin(nl_handler *handler, nestlog_id id);
nestlog_status nl_event_stack_end(nl_handler *handler, nestlog_id id);

/* The same without any check. The caller knows that the node exists, or that the top level is the one to end. */
void nl_event_stack_enter(nl_handler *handler, nestlog_id id, nl_found child);
void nl_event_stack_leave(nl_handler *handler);

/* Closes what a thread that is ending has left open. */
void nl_event_stack_close_all(nl_handler *handler);

/* For a worker whose job is over. The first counts its open calls up to that tick, and the second not at all. */
void nl_event_stack_end_all_at(nl_handler *handler, uint64_t ticks);
void nl_event_stack_drop_all(nl_handler *handler);

/* Ends the call of the level that a fast path has just popped, which set a new minimum or maximum, or during which a
 * timeline sample fell due. Returns its ticks. */
uint64_t nl_count_rare_call(nl_handler *handler, uint64_t now);

NL_INLINE void nl_add_call(nl_recorded_node *node, uint64_t ticks, uint64_t squares_low)
{
    nl_atomic_store(&node->began, NL_CLOSED);
    nl_atomic_store(&node->squares_low, squares_low);
    atomic_store_explicit(&node->ticks, nl_atomic_load(&node->ticks) + ticks, memory_order_release);
    atomic_store_explicit(&node->calls, nl_atomic_load(&node->calls) + 1, memory_order_release);
}

/* Ends a usual call: neither the shortest nor the longest so far, and with no carry in the sum of squares. For any
 * other it does nothing, and returns false. A clock that went backwards looks like the longest. */
NL_INLINE bool nl_count_usual_call(nl_recorded_node *node, uint64_t now)
{
    uint64_t ticks = now - nl_atomic_load(&node->began), squares;
    if (NL_UNLIKELY(ticks < nl_atomic_load(&node->min_ticks) || ticks > nl_atomic_load(&node->max_ticks) ||
                    __builtin_mul_overflow(ticks, ticks, &squares) ||
                    __builtin_add_overflow(squares, nl_atomic_load(&node->squares_low), &squares)))
        return false;
    nl_add_call(node, ticks, squares);
    return true;
}
