#include "recording/glimpses.h"

#include <stdlib.h>

#include "recording/series.h"

static uint64_t ns_since_init(const nl_reading *reading, const nl_recorded_timeline *recorded, uint64_t ticks)
{
    return nl_atomic_load(&recorded->ns) +
           nl_reading_ns(reading, nl_ticks_between(nl_atomic_load(&recorded->ticks), ticks));
}

/* The moments since the last begin or end have not been noted. They get NL_NONE, for the node that is open. */
static bool bring_up_to_now(const nl_reading *reading, const nl_block *block, nl_recorded_timeline *copy)
{
    const nl_recorded_timeline *recorded = (const void *)(block + 1);
    if (!nl_reading_is_current(reading, block)) {
        uint64_t reset_ns = ns_since_init(reading, recorded, reading->recording->reset_ticks);
        nl_series_start(&copy->nodes, reset_ns);
        nl_series_start(&copy->resident, reset_ns);
    } else if (!nl_series_copy(&copy->nodes, &recorded->nodes) ||
               !nl_series_copy(&copy->resident, &recorded->resident) ||
               !nl_series_copy(&copy->frames, &recorded->frames)) {
        return nl_fail_damaged(reading->error);
    }
    uint64_t now_ns = ns_since_init(reading, recorded, reading->recording->now_ticks);
    nl_series_extend(&copy->nodes, NL_NONE, now_ns);
    nl_series_extend(&copy->resident, nl_atomic_load(&recorded->resident_kib), now_ns);
    if (nl_series_window(&copy->frames).count)
        nl_series_extend(&copy->frames, 0, now_ns);
    return true;
}

/* A series that was read while it changed may end elsewhere than the nodes', or have been thinned before them. */
static uint32_t value_beside(const nl_series *series, nl_window window, uint32_t position)
{
    nl_window own = nl_series_window(series);
    bool has_it = own.level == window.level && own.first == window.first && position < own.count;
    return has_it ? nl_series_at(series, position) : 0;
}

static bool add_glimpses(nl_reading *reading, const nl_recorded_timeline *copy)
{
    nl_window window = reading->timeline.window = nl_series_window(&copy->nodes);
    if (!NL_RESERVE(&reading->glimpses, window.count))
        return nl_fail_memory(reading->error);
    for (uint32_t i = 0; i < window.count; i++) {
        uint32_t node = nl_reading_main_node(reading, nl_series_at(&copy->nodes, i));
        node = node == NL_NONE ? reading->innermost : node;
        bool is_as_before = i && node == reading->glimpses.items[i - 1].node;
        reading->glimpses.items[i] =
            (nl_glimpse){.node = node,
                         .is_waiting = is_as_before ? reading->glimpses.items[i - 1].is_waiting
                                                    : nl_node_is_waiting(reading->draft.profile, node),
                         .resident_kib = value_beside(&copy->resident, window, i),
                         .frame = value_beside(&copy->frames, window, i)};
    }
    reading->glimpses.count = window.count;
    return reading->has_timeline = true;
}

bool nl_glimpses_read(nl_reading *reading)
{
    const nl_block *block = nl_reading_next_block(reading, NL_TIMELINE, &(uint32_t){0});
    if (!block || reading->innermost == NL_NONE)
        return true;
    nl_recorded_timeline *copy = calloc(1, sizeof *copy);
    if (!copy)
        return nl_fail_memory(reading->error);
    reading->timeline.origin = nl_atomic_load(&((const nl_recorded_timeline *)(block + 1))->origin);
    bool done = bring_up_to_now(reading, block, copy) && add_glimpses(reading, copy);
    free(copy);
    return done;
}
