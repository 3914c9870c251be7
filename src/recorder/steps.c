#include "recorder/steps.h"

#include <assert.h>

#include "recorder/registry.h"
#include "recorder/storage/store.h"

typedef struct nl_recorded_bin bin;

typedef struct nl_stepped {
    nl_recorded_steps *recorded;
    bin *open; /* that of the latest step */
} stepped;

/* Only the main thread touches these. */
static stepped paths[NL_MAX_STEPPED_PATHS];

static stepped *slot_of(const nl_level *level)
{
    stepped *slot = paths;
    while (slot < paths + NL_MAX_STEPPED_PATHS && slot->recorded && slot->recorded->key != nl_pair(level->index, 0))
        slot++;
    return slot < paths + NL_MAX_STEPPED_PATHS ? slot : NULL;
}

static nl_recorded_steps *make_steps(nl_handler *handler, const nl_level *level)
{
    nl_lock();
    nl_recorded_steps *steps = nl_store_single(NL_STEPS, handler->shared.generation);
    nl_unlock();
    if (!steps) {
        nl_count_warning(handler, NL_WARNING_NO_MEMORY, 0, 0);
        return NULL;
    }
    steps->key = nl_pair(level->index, 0);
    nl_atomic_store(&steps->began, NL_CLOSED);
    nl_store_publish_single(steps, handler->shared.generation);
    return steps;
}

static bool is_inside(const nl_handler *handler, uint32_t flags)
{
    for (const nl_level *level = handler->levels; level < handler->top; level++)
        if (level->flags & flags)
            return true;
    return false;
}

/* Starts keeping steps for the top level, unless an enclosing level has any of these flags. */
__attribute__((noinline)) static bool give_steps(nl_handler *handler, uint32_t unless_inside)
{
    nl_level *level = handler->top;
    bool may_have = handler->number == 0 && handler->shared.timeline.recorded && !is_inside(handler, unless_inside);
    stepped *slot = may_have ? slot_of(level) : NULL;
    if (NL_UNLIKELY(!slot || !slot->recorded)) {
        if (may_have && level->id == handler->step_id)
            nl_registry_note_step();
        if (!slot || !(slot->recorded = make_steps(handler, level)))
            return false;
    }
    level->steps = slot;
    level->flags |= NL_HAS_STEPS | NL_SLOW_CHILDREN;
    return true;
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

NL_INLINE void end_step(const stepped *path, uint64_t now)
{
    nl_recorded_steps *steps = path->recorded;
    uint64_t began = nl_atomic_load(&steps->began), ticks = nl_ticks_between(began, now);
    if (began == NL_CLOSED)
        return;
    nl_atomic_store(&steps->began, NL_CLOSED);
    bin *own = path->open;
    nl_increase(&own->ticks, ticks);
    if (ticks > nl_atomic_load(&own->max_ticks)) {
        nl_atomic_store(&own->max_ticks, ticks);
        nl_atomic_store(&own->max_step, nl_atomic_load(&steps->count) - 1);
    }
}

__attribute__((noinline)) static void halve_bins(nl_recorded_steps *steps)
{
    for (size_t i = 0; i < NL_MOST_STEP_BINS / 2; i++)
        set_to_sum(&steps->bins[i], &steps->bins[2 * i], &steps->bins[2 * i + 1]);
    clear_bins(steps, NL_MOST_STEP_BINS / 2, NL_MOST_STEP_BINS);
}

NL_INLINE void begin_step(stepped *path, uint64_t now)
{
    end_step(path, now);
    nl_recorded_steps *steps = path->recorded;
    uint64_t count = nl_atomic_load(&steps->count);
    if (NL_UNLIKELY((count & (count - 1)) == 0 && count >= NL_MOST_STEP_BINS))
        halve_bins(steps);
    nl_atomic_store(&steps->count, count + 1);
    nl_atomic_store(&steps->began, now);
    path->open = &steps->bins[count >> nl_step_bin_bits(count + 1)];
}

void nl_steps_begin_call(nl_handler *handler, uint64_t now)
{
    if (!give_steps(handler, NL_IS_STEP))
        return;
    handler->top->flags |= NL_IS_STEP;
    begin_step(handler->top->steps, now);
}

void nl_steps_begin_pass(nl_handler *handler, uint64_t now)
{
    const nl_level *level = handler->top;
    if (!(level->flags & NL_IS_STEP) && (level->flags & NL_HAS_STEPS || give_steps(handler, NL_IS_LOOP | NL_IS_STEP)))
        begin_step(level->steps, now);
}

void nl_steps_end(const nl_level *level, uint64_t now)
{
    end_step(level->steps, now);
}

void nl_steps_add_child(const nl_level *parent, nestlog_id id, uint64_t ticks)
{
    assert(parent->flags & NL_HAS_STEPS);
    const stepped *path = parent->steps;
    for (int i = 0; i < NL_MAX_STEP_CHILDREN; i++) {
        nestlog_id held = nl_atomic_load(&path->recorded->children[i]);
        if (held == id || !held) {
            nl_atomic_store(&path->recorded->children[i], id);
            nl_increase(&path->open->child_ticks[i], ticks);
            return;
        }
    }
}

void nl_steps_reset(const nl_handler *handler)
{
    for (int i = 0; handler->number == 0 && i < NL_MAX_STEPPED_PATHS && paths[i].recorded; i++) {
        nl_recorded_steps *steps = paths[i].recorded;
        bool is_under_way = nl_atomic_load(&steps->began) != NL_CLOSED;
        clear_bins(steps, 0, nl_step_bin_count(nl_atomic_load(&steps->count)));
        for (int child = 0; child < NL_MAX_STEP_CHILDREN; child++)
            nl_atomic_store(&steps->children[child], 0);
        nl_atomic_store(&steps->count, is_under_way);
        nl_atomic_store(&steps->began, is_under_way ? handler->shared.reset_ticks : NL_CLOSED);
        paths[i].open = steps->bins;
        nl_store_publish_single(steps, handler->shared.generation);
    }
}
