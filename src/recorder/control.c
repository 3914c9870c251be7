/* The calls that need no fast path: passes, places, pause, reset, the user's clock, and the time so far. */

#include "base/private_api.h"
#include "nestlog/adapter.h"
#include "recorder/heap/holders.h"
#include "recorder/jobs.h"
#include "recorder/last_error.h"
#include "recorder/loop.h"
#include "recorder/metrics/cores.h"
#include "recorder/metrics/external.h"
#include "recorder/metrics/resident.h"
#include "recorder/place.h"
#include "recorder/storage/spool.h"
#include "recorder/thread.h"
#include "recorder/timeline.h"

void nestlog_iteration(void)
{
    nl_handler *handler = nl_is_off() ? NULL : nl_handler_get();
    if (handler)
        nl_loop_start_pass(handler);
}

nestlog_place nestlog_here(void)
{
    const nl_handler *handler = nl_is_off() ? NULL : nl_handler_get();
    return handler ? nl_place_of(handler->number, handler->top->index) : 0;
}

nestlog_place nestlog_private_place_above(void)
{
    const nl_handler *handler = nl_is_off() ? NULL : nl_handler_get();
    if (!handler)
        return 0;
    const nl_level *top = handler->top;
    bool has_own_node = top != handler->levels && !(top->flags & NL_IS_UNRECORDED);
    return nl_place_of(handler->number, has_own_node ? (uint32_t)(top->node->key >> 32) : top->index);
}

void nestlog_private_count_warnings(int kind, uint64_t count)
{
    nl_handler *handler = nl_is_off() ? NULL : nl_handler_if_any();
    if (handler)
        nl_count_warnings(handler, (nl_metadata_kind)kind, 0, 0, count);
}

nestlog_status nestlog_attach(nestlog_place place)
{
    if (nl_is_off())
        return NESTLOG_OK;
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    if (place && !nl_is_place(place)) {
        nl_count_warning(handler, NL_WARNING_BAD_PLACE, 0, 0);
        return nl_set_error(NESTLOG_ERROR_ARGUMENT, "that place did not come from nestlog_here in this process");
    }
    handler->attached = place;
    nl_handler_choose_mode(handler);
    return NESTLOG_OK;
}

nestlog_status nestlog_pause(void)
{
    if (nl_is_off())
        return NESTLOG_OK;
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    nl_external_read(handler);
    handler->pauses++;
    nl_handler_choose_mode(handler);
    return NESTLOG_OK;
}

nestlog_status nestlog_resume(void)
{
    if (nl_is_off())
        return NESTLOG_OK;
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    if (!handler->pauses) {
        nl_count_warning(handler, NL_WARNING_NOT_PAUSED, 0, 0);
        return nl_set_error(NESTLOG_ERROR_STATE, "nestlog_resume was called, but this thread was not paused");
    }
    nl_external_read(handler);
    handler->pauses--;
    nl_handler_choose_mode(handler);
    return NESTLOG_OK;
}

nestlog_status nestlog_follow(nestlog_metric metric, const double *total)
{
    if (nl_is_off())
        return NESTLOG_OK;
    nl_handler *handler = nl_handler_get();
    if (!handler)
        return NESTLOG_ERROR_MEMORY;
    nestlog_status status = nl_external_follow(handler, metric, total);
    nl_handler_choose_mode(handler);
    return status;
}

/* Needs the lock. A field has one writer, so each thread clears its own tables, when it next records. */
static void announce_reset(void)
{
    if (!nl_process.started)
        return;
    __atomic_fetch_add(&nl_process.shared.generation, 1, __ATOMIC_RELAXED); /* the sampler reads it without the lock */
    nl_process.shared.reset_ticks = nl_clock_read(&nl_process.shared.clock);
    nl_timeline_plan_reset();
    nl_jobs_forget_ended();
    nl_cores_reset();
    nl_resident_reset();
    nl_holders_reset();
    nl_spool_beat_now();
    nl_process_publish();
}

nestlog_status nestlog_reset(void)
{
    if (nl_is_off())
        return NESTLOG_OK;
    nl_lock();
    announce_reset();
    nl_unlock();
    nl_handler_if_any();
    return NESTLOG_OK;
}

/* The load of another thread's count acquires the nodes that nl_pair_map_add has released. */
static bool only_root_is_open(void)
{
    const nl_handler *own = nl_handler_if_any();
    if (own && own->top != own->levels)
        return false;
    for (const nl_handler *handler = nl_handler_first(); handler; handler = handler->next)
        for (uint32_t i = 1; i < handler->tables[NL_NODES].count; i++)
            if (nl_atomic_load(&nl_handler_node(handler, i)->began) != NL_CLOSED && !nl_handler_is_idle(handler))
                return false;
    return true;
}

nestlog_status nestlog_set_clock(uint64_t (*now_ns)(void *context), void *context)
{
    if (nl_process.is_retired)
        return NESTLOG_OK;
    if (!only_root_is_open())
        return nl_set_error(NESTLOG_ERROR_STATE, "the clock cannot be set while an event is open");
    nl_clock clock = now_ns ? (nl_clock){.now_ns = now_ns, .context = context, .is_users = true} : nl_clock_default();
    nl_lock();
    nl_process.shared.clock = clock;
    nl_process.has_clock = true;
    nl_timeline_plan_new_clock();
    announce_reset();
    nl_unlock();
    nl_handler_if_any();
    return NESTLOG_OK;
}

static bool is_inside(const nl_handler *handler, const nl_recorded_node *node, nestlog_id id)
{
    for (uint32_t parent; !((parent = (uint32_t)(node->key >> 32)) & NL_STAND_IN);) {
        node = nl_handler_node(handler, parent);
        if ((int32_t)node->key == id && (nl_atomic_load(&node->calls) || nl_atomic_load(&node->began) != NL_CLOSED))
            return true;
    }
    return false;
}

uint64_t nestlog_elapsed_ns(nestlog_id id)
{
    const nl_handler *handler = nl_is_off() ? NULL : nl_handler_if_any();
    if (!handler)
        return 0;
    uint64_t now = nl_clock_read(&handler->shared.clock), ticks = 0;
    for (uint32_t i = 0; i < nl_atomic_load(&handler->tables[NL_NODES].count); i++) {
        const nl_recorded_node *node = nl_handler_node(handler, i);
        if ((int32_t)node->key != id || is_inside(handler, node, id))
            continue;
        uint64_t began = nl_atomic_load(&node->began);
        ticks += nl_atomic_load(&node->ticks) + (began == NL_CLOSED ? 0 : nl_ticks_between(began, now));
        ticks -= i < handler->inherited_ticks.count ? handler->inherited_ticks.items[i] : 0;
    }
    return (uint64_t)(ticks * (long double)nl_clock_ns_per_tick(&handler->shared.clock));
}
