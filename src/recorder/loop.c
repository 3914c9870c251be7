#include "recorder/loop.h"

#include <assert.h>

#include "recorder/steps.h"

static nl_recorded_loop *loop_of(const nl_handler *handler, const nl_level *level)
{
    assert(level->flags & NL_IS_LOOP);
    return nl_pair_map_at(&handler->tables[NL_LOOPS], NL_LOOPS, level->loop);
}

void nl_loop_saw_child(nl_handler *handler, const nl_level *parent, nestlog_id id)
{
    nl_recorded_loop *loop = loop_of(handler, parent);
    int bit = 0;
    for (nestlog_id held; bit < NL_MAX_LOOP_CHILDREN && (held = nl_atomic_load(&loop->children[bit])) != id; bit++) {
        if (!held) {
            nl_atomic_store(&loop->children[bit], id);
            break;
        }
    }
    nl_atomic_store(&loop->pass_route, nl_atomic_load(&loop->pass_route) | UINT64_C(1) << bit);
}

/* A snapshot acquires a number of passes, and then finds the times or the route of all those. */
static inline void count_pass(_Atomic uint64_t *passes)
{
    atomic_store_explicit(passes, nl_atomic_load(passes) + 1, memory_order_release);
}

static void count_route(nl_recorded_loop *loop, uint64_t route)
{
    for (int i = 0; i < NL_MAX_LOOP_ROUTES && !(route >> NL_MAX_LOOP_CHILDREN); i++) {
        if (!nl_atomic_load(&loop->routes[i].passes) || nl_atomic_load(&loop->routes[i].route) == route) {
            nl_atomic_store(&loop->routes[i].route, route);
            count_pass(&loop->routes[i].passes);
            return;
        }
    }
}

NL_INLINE void end_pass(nl_recorded_loop *loop, uint64_t now)
{
    uint64_t began = nl_atomic_load(&loop->pass_began), ticks = nl_ticks_between(began, now);
    if (began == NL_CLOSED)
        return;
    nl_atomic_store(&loop->pass_began, NL_CLOSED);
    if (!nl_atomic_load(&loop->passes) || ticks < nl_atomic_load(&loop->min_ticks))
        nl_atomic_store(&loop->min_ticks, ticks);
    if (ticks > nl_atomic_load(&loop->max_ticks))
        nl_atomic_store(&loop->max_ticks, ticks);
    nl_increase(&loop->ticks, ticks);
    count_pass(&loop->passes);
    count_route(loop, nl_atomic_load(&loop->pass_route));
    nl_atomic_store(&loop->pass_route, 0);
}

void nl_loop_end_call(nl_handler *handler, uint64_t now)
{
    nl_recorded_loop *loop = loop_of(handler, handler->top);
    end_pass(loop, now);
    if (nl_atomic_load(&loop->passes_in_call) > nl_atomic_load(&loop->most_passes))
        nl_atomic_store(&loop->most_passes, nl_atomic_load(&loop->passes_in_call));
    nl_atomic_store(&loop->passes_in_call, 0);
}

__attribute__((noinline)) static bool make_loop(nl_handler *handler, nl_level *level)
{
    nl_found found;
    nl_recorded_loop blank = {.key = nl_pair(level->index, 0), .pass_began = NL_CLOSED};
    if (nl_handler_entry(handler, NL_LOOPS, &blank, level->id, &found) != NESTLOG_OK)
        return false;
    level->loop = found.index;
    level->flags |= NL_IS_LOOP | NL_SLOW_CHILDREN;
    return true;
}

void nl_loop_start_pass(nl_handler *handler)
{
    if (handler->pauses || handler->calls_too_deep || handler->top->flags & NL_IS_UNRECORDED)
        return;
    nl_level *level = handler->top;
    if (handler->number != 0 && level == handler->levels)
        return; /* a worker's place is another thread's event */
    if (!(level->flags & NL_IS_LOOP) && !make_loop(handler, level))
        return;
    nl_recorded_loop *loop = loop_of(handler, level);
    uint64_t now = nl_clock_read(&handler->shared.clock);
    end_pass(loop, now);
    nl_increase(&loop->passes_in_call, 1);
    nl_atomic_store(&loop->pass_began, now);
    nl_steps_begin_pass(handler, now);
}
