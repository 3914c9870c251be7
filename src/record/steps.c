#include "record/steps.h"

#include "record/store.h"

typedef struct nl_recorded_bin bin;

/* Only the main thread touches these. */
static nl_recorded_steps *paths[NL_MAX_STEPPED_PATHS];

static nl_recorded_steps **slot_of(const nl_level *level)
{
    nl_recorded_steps **slot = paths;
    while (slot < paths + NL_MAX_STEPPED_PATHS && *slot && (*slot)->key != nl_pair(level->index, 0))
        slot++;
    return slot < paths + NL_MAX_STEPPED_PATHS ? slot : NULL;
}

static bool give_steps(nl_handler *handler, nl_level *level)
{
    nl_recorded_steps **slot = handler->number == 0 && handler->shared.timeline.recorded ? slot_of(level) : NULL;
    if (slot && !*slot) {
        nl_lock();
        *slot = nl_store_single(NL_STEPS, handler->shared.generation);
        nl_unlock();
        if (!*slot) {
            nl_handler_note(handler, NL_FACT_NO_MEMORY, 0, 0);
            return false;
        }
        (*slot)->key = nl_pair(level->index, 0);
        nl_atomic_store(&(*slot)->began, NL_CLOSED);
        nl_store_publish_single(*slot, handler->shared.generation);
    }
    if (slot)
        level->flags |= NL_HAS_STEPS | NL_SLOW_CHILDREN | NL_SLOW_END;
    return slot;
}

static bin *last_bin(nl_recorded_steps *steps)
{
    uint64_t count = nl_atomic_load(&steps->count);
    return &steps->bins[(count - 1) >> nl_step_bin_bits(count)];
}

/* `into` may be one of the two. */
static void set_to_sum(bin *into, const bin *a, const bin *b)
{
    const bin *longest = nl_atomic_load(&b->max_ticks) > nl_atomic_load(&a->max_ticks) ? b : a;
    nl_atomic_store(&into->max_step, nl_atomic_load(&longest->max_step));
    nl_atomic_store(&into->max_ticks, nl_atomic_load(&longest->max_ticks));
    nl_atomic_store(&into->ticks, nl_atomic_load(&a->ticks) + nl_atomic_load(&b->ticks));
    for (int i = 0; i < NL_MAX_STEP_CHILDREN; i++)
        nl_atomic_store(&into->child_ticks[i], nl_atomic_load(&a->child_ticks[i]) + nl_atomic_load(&b->child_ticks[i]));
}

static void clear_bins(nl_recorded_steps *steps, uint32_t first, uint32_t end)
{
    static const bin empty;
    for (uint32_t i = first; i < end; i++)
        set_to_sum(&steps->bins[i], &empty, &empty);
}

static void end_step(nl_recorded_steps *steps, uint64_t now)
{
    uint64_t began = nl_atomic_load(&steps->began), ticks = nl_ticks_between(began, now);
    if (began == NL_CLOSED)
        return;
    nl_atomic_store(&steps->began, NL_CLOSED);
    bin *own = last_bin(steps);
    nl_increase(&own->ticks, ticks);
    if (ticks > nl_atomic_load(&own->max_ticks)) {
        nl_atomic_store(&own->max_ticks, ticks);
        nl_atomic_store(&own->max_step, nl_atomic_load(&steps->count) - 1);
    }
}

static void begin_step(nl_recorded_steps *steps, uint64_t now)
{
    end_step(steps, now);
    uint64_t count = nl_atomic_load(&steps->count);
    bool are_bins_full = count >= NL_MOST_STEP_BINS && (count & (count - 1)) == 0;
    if (are_bins_full) {
        for (size_t i = 0; i < NL_MOST_STEP_BINS / 2; i++)
            set_to_sum(&steps->bins[i], &steps->bins[2 * i], &steps->bins[2 * i + 1]);
        clear_bins(steps, NL_MOST_STEP_BINS / 2, NL_MOST_STEP_BINS);
    }
    nl_atomic_store(&steps->count, count + 1);
    nl_atomic_store(&steps->began, now);
}

static bool is_inside(const nl_handler *handler, uint32_t flags)
{
    for (const nl_level *level = handler->levels; level < handler->top; level++)
        if (level->flags & flags)
            return true;
    return false;
}

void nl_steps_begin_call(nl_handler *handler, uint64_t now)
{
    if (is_inside(handler, NL_IS_STEP) || !give_steps(handler, handler->top))
        return;
    handler->top->flags |= NL_IS_STEP;
    begin_step(*slot_of(handler->top), now);
}

void nl_steps_begin_pass(nl_handler *handler, uint64_t now)
{
    nl_level *level = handler->top;
    if (level->flags & NL_IS_STEP)
        return;
    if (level->flags & NL_HAS_STEPS || (!is_inside(handler, NL_IS_LOOP | NL_IS_STEP) && give_steps(handler, level)))
        begin_step(*slot_of(level), now);
}

void nl_steps_end(const nl_handler *handler, uint64_t now)
{
    end_step(*slot_of(handler->top), now);
}

void nl_steps_add_child(const nl_handler *handler, uint64_t ticks)
{
    nl_recorded_steps *steps = *slot_of(handler->top - 1);
    for (int i = 0; i < NL_MAX_STEP_CHILDREN; i++) {
        nestlog_id held = nl_atomic_load(&steps->children[i]);
        if (!held || held == handler->top->id) {
            nl_atomic_store(&steps->children[i], handler->top->id);
            nl_increase(&last_bin(steps)->child_ticks[i], ticks);
            return;
        }
    }
}

void nl_steps_reset(const nl_handler *handler)
{
    for (int i = 0; handler->number == 0 && i < NL_MAX_STEPPED_PATHS && paths[i]; i++) {
        nl_recorded_steps *steps = paths[i];
        bool is_under_way = nl_atomic_load(&steps->began) != NL_CLOSED;
        clear_bins(steps, 0, nl_step_bin_count(nl_atomic_load(&steps->count)));
        for (int child = 0; child < NL_MAX_STEP_CHILDREN; child++)
            nl_atomic_store(&steps->children[child], 0);
        nl_atomic_store(&steps->count, is_under_way);
        nl_atomic_store(&steps->began, is_under_way ? handler->shared.reset_ticks : NL_CLOSED);
        nl_store_publish_single(steps, handler->shared.generation);
    }
}
