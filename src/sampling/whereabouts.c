#include "sampling/whereabouts.h"

static uint64_t anchor_outside_events(uint32_t thread, nestlog_place place)
{
    if (!place || nl_thread_of_place(place) >= NL_MAX_FOREIGN_THREADS)
        place = nl_process.stage;
    if (!place) /* the root has yet to open */
        place = nl_place_of(0, 0);
    return nl_pair(NL_ANCHOR | NL_OUTSIDE_EVENTS | thread,
                   (int32_t)nl_foreign_node(nl_thread_of_place(place), (uint32_t)place));
}

__attribute__((no_sanitize("thread"))) nl_whereabouts nl_whereabouts_of(const nl_handler *handler, uint32_t number)
{
    const nl_level *top = handler ? handler->top : NULL;
    if (!top)
        return (nl_whereabouts){.anchor = anchor_outside_events(NL_NO_HANDLER | number, 0)};
    bool is_idle = nl_handler_is_idle(handler), is_main = handler->number == 0;
    bool is_in_event = is_main || (top != handler->levels && !is_idle);
    return (nl_whereabouts){.anchor = is_in_event ? nl_pair(NL_ANCHOR | handler->number, (int32_t)top->index)
                                                  : anchor_outside_events(handler->number, handler->region_place),
                            .event =
                                handler->sites && !is_idle ? handler->sites->of_level[top - handler->levels] : NULL,
                            .is_hidden = handler->pauses || handler->is_fencing,
                            .is_main = is_main,
                            .has_timeline = is_main && !handler->shared.clock.is_users,
                            .has_job = is_in_event || handler->is_in_region};
}
