#include "recorder/event_stack.h"

#include <assert.h>

#include "recorder/callers/call_sites.h"
#include "recorder/last_error.h"
#include "recorder/loop.h"
#include "recorder/metrics/builtin.h"
#include "recorder/place.h"
#include "recorder/registry.h"
#include "recorder/steps.h"
#include "recorder/timeline.h"

static nestlog_status refuse_unknown(nl_handler *handler, nestlog_id id)
{
    nl_count_warning(handler, NL_WARNING_UNKNOWN_ID, id, handler->top->id);
    return nl_set_error(NESTLOG_ERROR_ARGUMENT, "%d is not the id of an event or a stage", id);
}

/* The sampler's signal may arrive at any point, so the level is filled in before it becomes the top. */
static void add_level(nl_handler *handler, nestlog_id id, nl_found node, uint32_t flags, const nl_call_site *site)
{
    assert(handler->top < handler->levels + NL_MAX_DEPTH);
    assert(flags & NL_IS_UNRECORDED || node.index > handler->top->index);
    nl_level_start(handler->top + 1, id, node, flags);
    if (handler->sites)
        handler->sites->of_level[handler->top + 1 - handler->levels] = site;
    atomic_signal_fence(memory_order_release);
    handler->top++;
}

static void push_unrecorded(nl_handler *handler, nestlog_id id, bool is_lost)
{
    const nl_level *enclosing = handler->top;
    add_level(handler, id, (nl_found){.index = enclosing->index, .entry = enclosing->node},
              NL_IS_UNRECORDED | (is_lost ? NL_IS_LOST : 0),
              handler->sites ? handler->sites->of_level[enclosing - handler->levels] : NULL);
    handler->unrecorded_levels++;
}

static nestlog_status find_child(nl_handler *handler, nestlog_id id, nl_found *child)
{
    nl_recorded_node blank = nl_blank_node(nl_pair(handler->top->index, id));
    return nl_handler_entry(handler, NL_NODES, &blank, id, child);
}

NL_INLINE void enter(nl_handler *handler, nestlog_id id, nl_found child, const nl_call_site *site)
{
    const nl_level *parent = nl_recorded_level(handler->top);
    if (parent->flags & NL_IS_LOOP)
        nl_loop_saw_child(handler, parent, id);
    uint64_t now = nl_clock_read(&handler->shared.clock);
    if (nl_timeline_catch_up(handler, now))
        now = nl_clock_read(&handler->shared.clock);
    nl_builtin_read(handler);
    uint32_t flags = id < 0 || parent->flags & NL_HAS_STEPS ? NL_SLOW_END : 0;
    add_level(handler, id, child, flags, site);
    nl_atomic_store(&((nl_recorded_node *)child.entry)->began, now);
    if (id == handler->step_id)
        nl_steps_begin_call(handler, now);
    if (id < 0)
        nl_place_publish_stage(handler);
}

void nl_event_stack_enter(nl_handler *handler, nestlog_id id, nl_found child)
{
    enter(handler, id, child, NULL);
}

static nestlog_status push(nl_handler *handler, nestlog_id id)
{
    nl_level *parent = handler->top;
    if (handler->calls_too_deep || handler->base_depth + (parent - handler->levels) >= NL_MAX_DEPTH) {
        handler->calls_too_deep++;
        nl_count_warning(handler, NL_WARNING_TOO_DEEP, id, 0);
        return nl_set_error(NESTLOG_ERROR_LIMIT, "\"%.200s\" is more than %d levels deep", nl_id_name(id),
                            NL_MAX_DEPTH);
    }
    if (handler->pauses || parent->flags & NL_IS_LOST) {
        push_unrecorded(handler, id, parent->flags & NL_IS_LOST);
        return handler->pauses ? NESTLOG_OK : nl_set_error(NESTLOG_ERROR_LIMIT, "the enclosing event is not recorded");
    }
    const nl_call_site *site = handler->sites && handler->shared.has_stacks ? nl_call_site_find(handler, id) : NULL;
    nl_found child = site ? site->node : (nl_found){0};
    nestlog_status status = child.entry ? NESTLOG_OK : find_child(handler, id, &child);
    if (status != NESTLOG_OK) {
        push_unrecorded(handler, id, true);
        return status;
    }
    enter(handler, id, child, site);
    return NESTLOG_OK;
}

nestlog_status nl_event_stack_begin(nl_handler *handler, nestlog_id id)
{
    return nl_id_is_known(id) ? push(handler, id) : refuse_unknown(handler, id);
}

static uint64_t count_call(nl_recorded_node *node, uint64_t now)
{
    uint64_t ticks = nl_ticks_between(nl_atomic_load(&node->began), now);
    if (ticks < nl_atomic_load(&node->min_ticks))
        nl_atomic_store(&node->min_ticks, ticks);
    if (ticks > nl_atomic_load(&node->max_ticks))
        nl_atomic_store(&node->max_ticks, ticks);
    nl_u128 squares = (nl_u128)ticks * ticks + nl_atomic_load(&node->squares_low);
    if (squares >> 64)
        nl_increase(&node->squares_high, (uint64_t)(squares >> 64));
    nl_add_call(node, ticks, (uint64_t)squares);
    return ticks;
}

uint64_t nl_count_rare_call(nl_handler *handler, uint64_t now)
{
    uint64_t ticks = count_call(handler->top[1].node, now);
    if (now >= handler->next_sample_ticks)
        nl_timeline_record(handler, handler->top + 1, now);
    return ticks;
}

NL_INLINE void pop(nl_handler *handler, uint64_t now)
{
    assert(handler->top > handler->levels);
    const nl_level *level = handler->top;
    if (level->flags & NL_IS_UNRECORDED) {
        assert(handler->unrecorded_levels > 0);
        handler->unrecorded_levels--;
        handler->top--;
        return;
    }
    if (level->flags & NL_IS_LOOP)
        nl_loop_end_call(handler, now);
    if (level->flags & NL_HAS_STEPS)
        nl_steps_end(level, now);
    uint64_t ticks = count_call(level->node, now);
    const nl_level *parent = nl_recorded_level(level - 1);
    if (parent->flags & NL_HAS_STEPS)
        nl_steps_add_child(parent, level->id, ticks);
    handler->top--;
    if (level->id < 0)
        nl_place_publish_stage(handler);
}

void nl_event_stack_leave(nl_handler *handler)
{
    uint64_t now = nl_clock_read(&handler->shared.clock);
    nl_timeline_catch_up(handler, now);
    pop(handler, now);
}

/* No call of a worker's outlasts its job. The clock is read first, since the job can end at any moment. */
static uint64_t closing_ticks(const nl_handler *handler)
{
    uint64_t now = nl_clock_read(&handler->shared.clock);
    uint64_t job_end = *nl_job_end_of(handler);
    return job_end & NL_JOB_ENDED ? NL_MIN(now, job_end & ~NL_JOB_ENDED) : now;
}

static void close_from(nl_handler *handler, const nl_level *outermost)
{
    if (outermost != handler->top || !(outermost->flags & NL_IS_UNRECORDED))
        nl_builtin_read(handler);
    uint64_t now = closing_ticks(handler);
    nl_timeline_catch_up(handler, now);
    while (handler->top >= outermost)
        pop(handler, now);
}

static nestlog_status refuse_not_open(nl_handler *handler, nestlog_id id)
{
    nestlog_id *early = handler->closed_early, *end = early + NL_COUNT(handler->closed_early);
    while (early < end && *early != id)
        early++;
    if (early < end)
        *early = 0;
    else
        nl_count_warning(handler, NL_WARNING_NOT_OPEN, id, 0);
    return nl_set_error(NESTLOG_ERROR_NESTING, "\"%.200s\" ended, but was not open", nl_id_name(id));
}

static nestlog_status close_match(nl_handler *handler, nestlog_id id)
{
    const nl_level *match = handler->top;
    while (match > handler->levels && match->id != id)
        match--;
    if (match == handler->levels)
        return refuse_not_open(handler, id);
    nestlog_status status = NESTLOG_OK;
    if (match != handler->top) {
        nl_count_warning(handler, NL_WARNING_CROSSED_END, id, handler->top->id);
        status = nl_set_error(NESTLOG_ERROR_NESTING, "\"%.200s\" ended while \"%.200s\" was still open", nl_id_name(id),
                              nl_id_name(handler->top->id));
        for (ptrdiff_t i = 0; i < (ptrdiff_t)NL_COUNT(handler->closed_early); i++)
            handler->closed_early[i] = i < handler->top - match ? handler->top[-i].id : 0;
    }
    close_from(handler, match);
    return status;
}

nestlog_status nl_event_stack_end(nl_handler *handler, nestlog_id id)
{
    if (!nl_id_is_known(id))
        return refuse_unknown(handler, id);
    if (!handler->calls_too_deep)
        return close_match(handler, id);
    handler->calls_too_deep--;
    return NESTLOG_OK;
}

void nl_event_stack_close_all(nl_handler *handler)
{
    handler->calls_too_deep = 0;
    if (handler->top == handler->levels)
        return;
    nl_count_warning(handler, NL_WARNING_THREAD_EXIT, handler->top->id, 0);
    close_from(handler, handler->levels + 1);
}

/* The built-in metrics are read last: most of what they have gained is from after the job. */
void nl_event_stack_end_all_at(nl_handler *handler, uint64_t ticks)
{
    handler->calls_too_deep = 0;
    while (handler->top > handler->levels)
        pop(handler, ticks);
    nl_builtin_read(handler);
}

void nl_event_stack_drop_all(nl_handler *handler)
{
    handler->calls_too_deep = handler->unrecorded_levels = 0;
    for (; handler->top > handler->levels; handler->top--)
        nl_atomic_store(&handler->top->node->began, NL_CLOSED);
    nl_builtin_read(handler);
}
