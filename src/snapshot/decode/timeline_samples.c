#include "snapshot/decode/timeline_samples.h"

#include <stdlib.h>

#include "rawdata/series.h"

static uint64_t ns_since_init(const nl_decoded *decoded, const nl_recorded_timeline *recorded, uint64_t ticks)
{
    return nl_atomic_load(&recorded->ns) +
           nl_decoded_ns(decoded, nl_ticks_between(nl_atomic_load(&recorded->ticks), ticks));
}

/* The sample times since the last begin or end have not been recorded yet. They get NL_NONE, for the node that is open.
 */
static bool bring_up_to_now(const nl_decoded *decoded, const nl_block *block, nl_recorded_timeline *copy)
{
    const nl_recorded_timeline *recorded = (const void *)(block + 1);
    if (!nl_decoded_is_current(decoded, block)) {
        uint64_t reset_ns = ns_since_init(decoded, recorded, decoded->recording->reset_ticks);
        nl_series_start(&copy->nodes, reset_ns);
        nl_series_start(&copy->resident, reset_ns);
    } else if (!nl_series_copy(&copy->nodes, &recorded->nodes) ||
               !nl_series_copy(&copy->resident, &recorded->resident) ||
               !nl_series_copy(&copy->frames, &recorded->frames)) {
        return nl_fail_damaged(decoded->error);
    }
    uint64_t now_ns = ns_since_init(decoded, recorded, decoded->recording->now_ticks);
    nl_series_extend(&copy->nodes, NL_NONE, now_ns);
    nl_series_extend(&copy->resident, nl_atomic_load(&recorded->resident_kib), now_ns);
    if (nl_series_window(&copy->frames).count)
        nl_series_extend(&copy->frames, 0, now_ns);
    uint32_t level = nl_series_window(&copy->frames).level; /* the sampler has gone on since the recording was listed */
    nl_series_thin(&copy->nodes, level);
    nl_series_thin(&copy->resident, level);
    return true;
}

/* A series that was read while it changed may end elsewhere than the nodes', or have been thinned before them. */
static uint32_t value_beside(const nl_series *series, nl_sample_window window, uint32_t position)
{
    nl_sample_window own = nl_series_window(series);
    bool has_it = own.level == window.level && own.first == window.first && position < own.count;
    return has_it ? nl_series_at(series, position) : 0;
}

static bool add_samples(nl_decoded *decoded, const nl_recorded_timeline *copy)
{
    nl_sample_window window = decoded->timeline_window = nl_series_window(&copy->nodes);
    if (!NL_RESERVE(&decoded->timeline_samples, window.count))
        return nl_fail_memory(decoded->error);
    for (uint32_t i = 0; i < window.count; i++) {
        uint32_t node = nl_decoded_main_node(decoded, nl_series_at(&copy->nodes, i));
        node = node == NL_NONE ? decoded->innermost : node;
        bool is_as_before = i && node == decoded->timeline_samples.items[i - 1].node;
        decoded->timeline_samples.items[i] =
            (nl_timeline_sample){.node = node,
                                 .activity = is_as_before ? decoded->timeline_samples.items[i - 1].activity
                                                          : nl_node_activity(decoded->builder.profile, node),
                                 .resident_kib = value_beside(&copy->resident, window, i),
                                 .frame = value_beside(&copy->frames, window, i)};
    }
    decoded->timeline_samples.count = window.count;
    return decoded->has_timeline = true;
}

/* A spike may have come and gone between two readings. It goes to the last sample before the one that found it. */
static void add_peak_of_memory(nl_decoded *decoded, const nl_recorded_timeline *recorded)
{
    const nl_recording *recording = decoded->recording;
    const nl_memory_use *use = &recording->memory_use;
    uint64_t age_ns = nl_decoded_ns(decoded, nl_ticks_between(use->peak_ticks, recording->now_ticks));
    uint64_t ns = nl_ticks_between(age_ns, ns_since_init(decoded, recorded, recording->now_ticks));
    nl_sample_window window = decoded->timeline_window;
    uint64_t position = nl_sample_times_before(window.level, NL_MIN(ns, NL_LATEST_NS)) - window.first - 1;
    if (use->peak_ticks && position < window.count)
        decoded->timeline_samples.items[position].resident_kib = (uint32_t)NL_MIN(use->peak_bytes / 1024, UINT32_MAX);
}

bool nl_decode_timeline(nl_decoded *decoded)
{
    const nl_block *block = nl_decoded_next_block(decoded, NL_TIMELINE, &(uint32_t){0});
    if (!block || decoded->innermost == NL_NONE)
        return true;
    nl_recorded_timeline *copy = calloc(1, sizeof *copy);
    if (!copy)
        return nl_fail_memory(decoded->error);
    decoded->timeline_origin = nl_atomic_load(&((const nl_recorded_timeline *)(block + 1))->origin);
    bool done = bring_up_to_now(decoded, block, copy) && add_samples(decoded, copy);
    if (done)
        add_peak_of_memory(decoded, (const void *)(block + 1));
    free(copy);
    return done;
}
