/* One probe finds all that an MPI call counts in, and a second its peer. */
#include "recording/mpi_calls.h"

#include "record/spool.h"
#include "record/store.h"
#include "record/thread.h"

/* NULL while nothing is counted. */
NL_INLINE nl_handler *counting_handler(void)
{
    int64_t epoch = nl_atomic_load(&nl_epoch);
    if (nl_this_handler->plain_epoch == epoch)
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

NL_FAST_PATH void nestlog_private_end_call(nestlog_id id, const nl_moved *moved)
{
    nl_handler *handler = counting_handler();
    if (NL_UNLIKELY(!handler)) {
        nestlog_end(id);
        return;
    }
    uint64_t sent = moved->amounts[NL_BYTES_SENT], size = sent ? sent : moved->amounts[NL_BYTES_RECEIVED];
    if (moved->to >= 0)
        count_message(handler, moved->to, sent);
    const nl_level *top = handler->top;
    nl_recorded_transfers *entry = entry_of(handler, NL_TRANSFERS, nl_pair(top->index, (int32_t)nl_size_bin(size)));
    const nl_recorded_node *node = top->id == id && !(top->flags & NL_IS_UNRECORDED) ? top->node : NULL;
    uint64_t ticks_before = node ? nl_atomic_load(&node->ticks) : 0;
    nestlog_end(id);
    if (NL_UNLIKELY(!entry))
        return;
    for (int i = 0; i < NL_TRAFFIC_AMOUNTS; i++)
        nl_increase(&entry->amounts[i], moved->amounts[i]);
    if (NL_UNLIKELY(!node)) /* past a limit: the traffic stays with the enclosing event */
        return;
    nl_increase(&entry->calls, 1);
    nl_increase(&entry->ticks, nl_ticks_between(ticks_before, nl_atomic_load(&node->ticks)));
}

nl_recorded_pending *nestlog_private_pending(void)
{
    nl_lock();
    nl_recorded_pending *pending = nl_spool_exists() ? nl_store_single(NL_PENDING, 0) : NULL;
    nl_unlock();
    if (pending)
        nl_store_publish_single(pending, 0);
    return pending;
}
