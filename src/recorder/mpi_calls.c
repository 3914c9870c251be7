/* The end of a wrapped MPI call. One probe finds the entry for its size, time and traffic, and a second that for its
 * peer. */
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

NL_INLINE void count_message(nl_handler *handler, int32_t to, uint64_t bytes)
{
    nl_recorded_peer *peer = entry_of(handler, NL_PEERS, nl_pair((uint32_t)to, 0));
    if (NL_UNLIKELY(!peer))
        return;
    nl_increase(&peer->messages, 1);
    nl_increase(&peer->bytes, bytes);
}

void nestlog_private_message(int32_t to, uint64_t bytes)
{
    nl_handler *handler = counting_handler();
    if (handler && to >= 0)
        count_message(handler, to, bytes);
}

NL_INLINE nl_recorded_transfers *count_traffic(nl_handler *handler, const nl_moved *moved)
{
    uint64_t sent = moved->amounts[NL_BYTES_SENT], size = sent ? sent : moved->amounts[NL_BYTES_RECEIVED];
    if (moved->to >= 0)
        count_message(handler, moved->to, sent);
    nl_recorded_transfers *entry =
        entry_of(handler, NL_TRANSFERS, nl_pair(handler->top->index, (int32_t)nl_size_bin(size)));
    if (NL_UNLIKELY(!entry))
        return NULL;
#pragma GCC unroll 4
    for (int i = 0; i < NL_TRAFFIC_AMOUNTS; i++)
        if (moved->amounts[i])
            nl_increase(&entry->amounts[i], moved->amounts[i]);
    return entry;
}

NL_INLINE void count_call(nl_recorded_transfers *entry, uint64_t ticks)
{
    nl_increase(&entry->calls, 1);
    nl_increase(&entry->ticks, ticks);
}

/* A call that is not recorded, being left out or past a limit, leaves its traffic with the enclosing event. */
__attribute__((noinline)) static void end_on_slow_path(nl_handler *handler, nestlog_id id, nl_recorded_transfers *entry)
{
    const nl_level *top = entry ? handler->top : NULL;
    const nl_recorded_node *node = top && top->id == id && !(top->flags & NL_IS_UNRECORDED) ? top->node : NULL;
    uint64_t ticks_before = node ? nl_atomic_load(&node->ticks) : 0;
    nestlog_end(id);
    if (node)
        count_call(entry, nl_ticks_between(ticks_before, nl_atomic_load(&node->ticks)));
}

NL_FAST_PATH void nestlog_private_end_call(nestlog_id id, const nl_moved *moved)
{
    nl_handler *handler = counting_handler();
    nl_recorded_transfers *entry = handler ? count_traffic(handler, moved) : NULL;
    if (entry && handler->cycles_epoch && handler->top->id == id && !handler->top->flags) {
        uint64_t now = nl_cycles();
        if (now < handler->next_sample_ticks) {
            nl_recorded_node *node = handler->top->node;
            handler->top--;
            count_call(entry, nl_count_call(node, now));
            return;
        }
    }
    end_on_slow_path(handler, id, entry);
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
