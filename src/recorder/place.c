#include "recorder/place.h"

void nl_place_publish_stage(nl_handler *handler)
{
    if (handler->number != 0)
        return;
    const nl_level *stage = handler->top;
    while (stage->id > 0 || stage->flags & NL_IS_UNRECORDED)
        stage--;
    atomic_store_explicit(&nl_process.stage, nl_place_of(0, stage->index), memory_order_release);
    /* The new epoch sends the workers to the slow path, where they see the stage. If this thread was up to date before,
     * it still is, so it moves to the new epoch here and stays on the fast path. An epoch of 0 means "slow path only".
     */
    if (nl_epoch++ != handler->seen_epoch)
        return;
    handler->seen_epoch++;
    handler->any_clock_epoch += handler->any_clock_epoch != 0;
    handler->end_epoch += handler->end_epoch != 0;
    handler->begin_epoch += handler->begin_epoch != 0;
}

/* The handler whose tree the place is in, or NULL if it is no place. Loading its count acquires its nodes' keys. */
static const nl_handler *owner_of(nestlog_place place)
{
    const nl_handler *owner = nl_handler_numbered(nl_thread_of_place(place));
    return owner && (uint32_t)place < owner->tables[NL_NODES].count ? owner : NULL;
}

static void move_base(nl_handler *handler, nestlog_place place)
{
    const nl_handler *owner = owner_of(place);
    nestlog_id path[NL_MAX_DEPTH];
    uint32_t depth = 0;
    for (uint32_t index = (uint32_t)place; index != 0 && depth < NL_MAX_DEPTH;) {
        uint64_t key = nl_handler_node(owner, index)->key;
        path[depth++] = (int32_t)key;
        index = (uint32_t)(key >> 32) & ~NL_STAND_IN;
    }
    nl_level base = {.node = nl_handler_node(handler, 0), .index = 0, .id = NL_ROOT_ID, .flags = NL_SLOW_END};
    for (handler->base_depth = 0; depth--; handler->base_depth++) {
        nl_found next;
        nl_recorded_node blank = nl_blank_node(nl_pair(base.index | NL_STAND_IN, path[depth]));
        if (nl_handler_entry(handler, NL_NODES, &blank, path[depth], &next) != NESTLOG_OK) {
            base.flags |= NL_IS_LOST | NL_SLOW_CHILDREN;
            break;
        }
        base = (nl_level){.node = next.entry, .index = next.index, .id = path[depth], .flags = NL_SLOW_END};
    }
    handler->levels[0] = base;
    handler->base = place;
}

void nl_place_follow(nl_handler *handler)
{
    if (handler->number == 0)
        return;
    nestlog_place wanted = handler->attached ? handler->attached : nl_process.stage;
    if (wanted == handler->base)
        return;
    if (handler->top != handler->levels)
        handler->levels[1].flags |= NL_SLOW_END;
    else if (!handler->calls_too_deep)
        move_base(handler, wanted);
}

bool nl_is_place(nestlog_place place)
{
    return owner_of(place);
}
