/* The end of a wrapped MPI call. One probe finds the entry for its size, time and traffic. A message that was sent
 * takes a second, for its peer. */
#include "rawdata/mpi_calls.h"

#include "recorder/event_stack.h"
#include "recorder/storage/spool.h"
#include "recorder/storage/store.h"
#include "recorder/thread.h"

/* NULL while nothing is counted. */
NL_INLINE nl_handler *counting_handler(void)
{
    int64_t epoch = nl_atomic_load(&nl_epoch);
    if (nl_this_handler->any_clock_epoch == epoch)
        return nl_this_handler;
    nl_handler *handler = epoch < 0 ? NULL : nl_handler_get();
    return handler && !handler->pauses ? handler : NULL;
}

__attribute__((noinline)) static void *add_entry(nl_handler *handler, nl_block_kind kind, uint64_t key)
{
    nl_found found;
    nl_recorded_transfers blank = {.key = key}; /* the larger of the two */
    return nl_handler_entry(handler, kind, &blank, handler->top->id, &found) == NESTLOG_OK ? found.entry : NULL;
}

NL_INLINE void *entry_of(nl_handler *handler, nl_block_kind kind, uint64_t key)
{
    void *entry = nl_pair_map_find(&handler->tables[kind], kind, key).entry;
    return NL_UNLIKELY(!entry) ? add_entry(handler, kind, key) : entry;
}

void nestlog_private_message(int32_t to, uint64_t bytes)
{
    nl_handler *handler = to < 0 ? NULL : counting_handler();
    nl_recorded_peer *peer = handler ? entry_of(handler, NL_PEERS, nl_pair((uint32_t)to, 0)) : NULL;
    if (NL_UNLIKELY(!peer))
        return;
    nl_increase(&peer->messages, 1);
    nl_increase(&peer->bytes, bytes);
}

NL_INLINE uint64_t transfers_key(const nl_handler *handler, const nl_moved *moved)
{
    uint64_t sent = moved->amounts[NL_BYTES_SENT], size = sent ? sent : moved->amounts[NL_BYTES_RECEIVED];
    return nl_pair(handler->top->index, (int32_t)nl_size_bin(size));
}

NL_INLINE void count_amounts(nl_recorded_transfers *entry, const nl_moved *moved)
{
#pragma GCC unroll 4
    for (int i = 0; i < NL_TRAFFIC_AMOUNTS; i++)
        nl_increase(&entry->amounts[i], moved->amounts[i]);
}

NL_INLINE void count_call(nl_recorded_transfers *entry, uint64_t ticks)
{
    nl_increase(&entry->calls, 1);
    nl_increase(&entry->ticks, ticks);
}

/* A call that is not recorded, being left out or past a limit, leaves its traffic with the enclosing event. */
__attribute__((noinline)) static void end_on_slow_path(nestlog_id id, const nl_moved *moved)
{
    nl_handler *handler = counting_handler();
    nl_recorded_transfers *entry = handler ? entry_of(handler, NL_TRANSFERS, transfers_key(handler, moved)) : NULL;
    if (entry)
        count_amounts(entry, moved);
    const nl_level *top = entry ? handler->top : NULL;
    const nl_recorded_node *node = top && top->id == id && !(top->flags & NL_IS_UNRECORDED) ? top->node : NULL;
    uint64_t ticks_before = node ? nl_atomic_load(&node->ticks) : 0;
    nestlog_end(id);
    if (node)
        count_call(entry, nl_ticks_between(ticks_before, nl_atomic_load(&node->ticks)));
}

__attribute__((noinline)) static void count_rare_call(nl_handler *handler, nl_recorded_transfers *entry, uint64_t now)
{
    count_call(entry, nl_count_rare_call(handler, now));
}

/* All that follows a receive delays the answer to it. So this only ever jumps to other functions, and has no registers
 * to save. */
NL_FAST_PATH void nestlog_private_end_call(nestlog_id id, const nl_moved *moved)
{
    nl_handler *handler = nl_this_handler;
    nl_level *top = handler->top;
    nl_recorded_transfers *entry = NULL;
    if (handler->end_epoch == nl_atomic_load(&nl_epoch) && top->id == id && !top->flags)
        entry = nl_pair_map_find(&handler->tables[NL_TRANSFERS], NL_TRANSFERS, transfers_key(handler, moved)).entry;
    if (NL_UNLIKELY(!entry)) {
        end_on_slow_path(id, moved);
        return;
    }
    count_amounts(entry, moved);
    handler->top = top - 1;
    uint64_t now = nl_cycles(), ticks = now - nl_atomic_load(&top->node->began);
    if (NL_UNLIKELY(now >= handler->next_sample_ticks || !nl_count_usual_call(top->node, now)))
        count_rare_call(handler, entry, now);
    else
        count_call(entry, ticks);
}

nl_recorded_pending *nestlog_private_pending(void)
{
    nl_lock();
    nl_recorded_pending *pending = nl_spool_exists() || nl_process.has_watchdog ? nl_store_single(NL_PENDING, 0) : NULL;
    nl_unlock();
    if (pending)
        nl_store_publish_single(pending, 0);
    return pending;
}
