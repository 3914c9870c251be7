/* A thread's open events and stages, with all that can be unusual about a begin or an end. */
#ifndef NL_RECORD_STACK_H
#define NL_RECORD_STACK_H

#include "record/handler.h"

nestlog_status nl_stack_begin(nl_handler *handler, nestlog_id id);
nestlog_status nl_stack_end(nl_handler *handler, nestlog_id id);

/* Closes what a thread that is ending has left open. */
void nl_stack_unwind(nl_handler *handler);

/* Returns its ticks. */
static inline uint64_t nl_count_call(nl_recorded_node *node, uint64_t now)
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
    return ticks;
}

#endif
