#include "tables/timeline.h"

#include <stdlib.h>

#include "tables/occupancy.h"
#include "tables/table.h"

/* Its totals start as zero. */
static bool start_timeline(nl_profile *profile, nl_timeline timeline)
{
    if (!NL_RESERVE(&profile->timeline, 1) || !NL_RESERVE(&profile->sample_totals, timeline.window.count))
        return false;
    profile->timeline.items[profile->timeline.count++] = timeline;
    while (profile->sample_totals.count < timeline.window.count)
        profile->sample_totals.items[profile->sample_totals.count++] = (nl_sample_totals){0};
    return true;
}

static void remove_timeline(nl_profile *profile)
{
    profile->timeline.count = profile->sample_totals.count = profile->occupancies.count = 0;
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count)
        node->occupancies = (nl_span){0};
}

static void keep_larger_resident(nl_sample_totals *into, const nl_sample_totals *other)
{
    bool is_lower_rank =
        other->resident_max == into->resident_max && other->resident_max_rank < into->resident_max_rank;
    if (other->resident_max > into->resident_max || is_lower_rank) {
        into->resident_max = other->resident_max;
        into->resident_max_rank = other->resident_max_rank;
    }
}

/* So that thinning loses no spike, a sample has the most memory of all that were in its interval. */
static void keep_peaks(nl_profile *profile, const nl_sample_totals *old, nl_sample_window from, nl_sample_window to)
{
    for (uint32_t i = 0; i < from.count; i++) {
        uint64_t position = ((from.first + i) >> (to.level - from.level)) - to.first;
        if (position < to.count)
            keep_larger_resident(&profile->sample_totals.items[position], &old[i]);
    }
}

/* `to` covers the profile's window. */
static void change_window(nl_profile *profile, nl_sample_window to)
{
    nl_timeline before = *profile->timeline.items;
    if (nl_window_equal(before.window, to))
        return;
    nl_sample_totals *old = profile->sample_totals.items;
    uint32_t *moved_to = nl_zeroed(before.window.count, sizeof *moved_to);
    profile->sample_totals = (__typeof__(profile->sample_totals)){.failed = !moved_to};
    profile->timeline.count = 0;
    if (moved_to && start_timeline(profile, (nl_timeline){.origin = before.origin, .window = to})) {
        for (uint32_t i = 0; i < before.window.count; i++)
            if ((moved_to[i] = nl_window_move(before.window, i, to)) != NL_NONE)
                profile->sample_totals.items[moved_to[i]] = old[i];
        keep_peaks(profile, old, before.window, to);
        nl_occupancy_move(profile, moved_to);
    }
    free(moved_to);
    free(old);
}

void nl_timelines_align(nl_profile *a, nl_profile *b)
{
    const nl_timeline *left = nl_profile_timeline(a), *right = nl_profile_timeline(b);
    bool counts_other_ranks = a->about.elapsed_ns || b->about.elapsed_ns; /* as one rank's part of a run does */
    if (!left || !right || left->origin != right->origin || counts_other_ranks) {
        remove_timeline(a);
        remove_timeline(b);
        return;
    }
    nl_sample_window both = nl_window_union(left->window, right->window);
    change_window(a, both);
    change_window(b, both);
}

void nl_timeline_rebase(nl_profile *profile)
{
    nl_timeline *timeline = profile->timeline.items;
    if (!profile->timeline.count || timeline->origin != NL_ORIGIN_1970)
        return;
    timeline->origin = timeline->window.first * nl_interval_ns(timeline->window.level);
    timeline->window.first = 0;
}

void nl_timeline_bound(nl_profile *profile)
{
    while (profile->occupancies.count > NL_MOST_SHARED_OCCUPANCIES && nl_profile_timeline(profile) &&
           profile->timeline.items->window.level < NL_LAST_LEVEL &&
           nl_occupancy_count_shared(profile) > NL_MOST_SHARED_OCCUPANCIES)
        change_window(profile, nl_window_thinned(profile->timeline.items->window));
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    nl_timeline timeline = {.origin = decoded->timeline_origin, .window = decoded->timeline_window};
    if (!decoded->has_timeline || !start_timeline(profile, timeline))
        return;
    for (uint32_t i = 0; i < decoded->timeline_samples.count; i++) {
        const nl_timeline_sample *sample = &decoded->timeline_samples.items[i];
        uint64_t bytes = (uint64_t)sample->resident_kib * 1024;
        profile->sample_totals.items[i] = (nl_sample_totals){.waiting = sample->activity == NL_IN_MPI,
                                                             .working = sample->activity != NL_IN_MPI,
                                                             .resident_sum = bytes,
                                                             .resident_max = bytes,
                                                             .resident_max_rank = bytes ? decoded->options.rank : 0};
    }
}

static void add_totals(nl_profile *out, const nl_profile *from)
{
    for (uint32_t i = 0; i < from->sample_totals.count; i++) {
        nl_sample_totals *sum = &out->sample_totals.items[i];
        const nl_sample_totals *part = &from->sample_totals.items[i];
        sum->waiting += part->waiting;
        sum->working += part->working;
        sum->resident_sum += part->resident_sum;
        keep_larger_resident(sum, part);
    }
}

static void merge(nl_profile *out, const nl_source *a, const nl_source *b)
{
    if (!nl_profile_timeline(a->profile) || !start_timeline(out, *nl_profile_timeline(a->profile)))
        return;
    add_totals(out, a->profile);
    add_totals(out, b->profile);
}

/* The totals stay whole, since the waiting that one rank caused depends on all the others. */
static void cut(nl_profile *out, const nl_source *source, int32_t rank)
{
    (void)rank;
    merge(out, source, &nl_no_source);
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_sample_totals, totals, profile->sample_totals.items, profile->sample_totals.count)
        if (totals->resident_max)
            nl_move_rank(plan, &totals->resident_max_rank);
}

static bool has_same_memory(const nl_sample_totals *a, const nl_sample_totals *b)
{
    return a->resident_sum == b->resident_sum && a->resident_max == b->resident_max &&
           a->resident_max_rank == b->resident_max_rank;
}

static void write_memory(nl_xml *xml, const nl_profile *profile)
{
    const nl_sample_totals *before = &(nl_sample_totals){0};
    for (uint32_t i = 0; i < profile->sample_totals.count; before = &profile->sample_totals.items[i++]) {
        const nl_sample_totals *totals = &profile->sample_totals.items[i];
        if (has_same_memory(totals, before))
            continue;
        nl_xml_next_group(xml);
        nl_xml_add_integer(xml, i);
        nl_xml_add_integer(xml, totals->resident_sum);
        nl_xml_add_integer(xml, totals->resident_max);
        nl_xml_add_integer(xml, (uint32_t)totals->resident_max_rank);
    }
    if (xml->value.count)
        nl_xml_figures(xml, "memory");
}

static void write_xml(nl_xml *xml, const nl_profile *profile)
{
    const nl_timeline *timeline = nl_profile_timeline(profile);
    if (!timeline)
        return;
    nl_xml_start(xml, "timeline");
    nl_xml_integer_attribute(xml, "origin", timeline->origin);
    nl_xml_integer_attribute(xml, "interval", nl_interval_ns(timeline->window.level));
    nl_xml_integer_attribute(xml, "first", timeline->window.first);
    NL_EACH (const nl_sample_totals, totals, profile->sample_totals.items, profile->sample_totals.count)
        nl_xml_add_integer(xml, totals->waiting);
    nl_xml_figures(xml, "waiting");
    NL_EACH (const nl_sample_totals, totals, profile->sample_totals.items, profile->sample_totals.count)
        nl_xml_add_integer(xml, totals->working);
    nl_xml_figures(xml, "working");
    write_memory(xml, profile);
    nl_xml_end(xml);
}

static void read_counts(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_values values = nl_values_of(xml, "waiting");
    while (nl_values_go_on(&values) && profile->sample_totals.count < NL_MOST_TIMELINE_SAMPLES &&
           NL_VALUES_HAVE_ROOM(xml, sample_totals))
        NL_APPEND(&profile->sample_totals,
                  ((nl_sample_totals){.waiting = (uint32_t)nl_values_integer(&values, NL_MAX_RANKS)}));
    nl_values_end(&values);
    values = nl_values_of(xml, "working");
    NL_EACH (nl_sample_totals, totals, profile->sample_totals.items, profile->sample_totals.count)
        totals->working = (uint32_t)nl_values_integer(&values, NL_MAX_RANKS);
    nl_values_end(&values);
}

/* A group holds from its sample on. */
static void read_memory(nl_values values)
{
    nl_sample_totals *sample_totals = values.xml->profile->sample_totals.items, held = {0};
    uint32_t count = values.xml->profile->sample_totals.count, filled = 0;
    for (bool has_group = true; filled < count; has_group = has_group && nl_values_next_group(&values)) {
        uint32_t until = has_group ? (uint32_t)nl_values_integer(&values, count - 1) : count;
        for (; filled < until; filled++) {
            sample_totals[filled].resident_sum = held.resident_sum;
            sample_totals[filled].resident_max = held.resident_max;
            sample_totals[filled].resident_max_rank = held.resident_max_rank;
        }
        if (has_group) {
            held.resident_sum = (uint64_t)nl_values_integer(&values, UINT64_MAX);
            held.resident_max = (uint64_t)nl_values_integer(&values, UINT64_MAX);
            held.resident_max_rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS - 1);
        }
    }
}

static bool read_timeline(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    if (profile->timeline.count)
        return nl_input_refuse(xml->input, "there is a second <timeline>");
    nl_timeline timeline = {.origin = (uint64_t)nl_values_one(xml, "origin", UINT64_MAX)};
    timeline.window.first = (uint64_t)nl_values_one(xml, "first", UINT64_MAX);
    uint64_t interval = (uint64_t)nl_values_one(xml, "interval", nl_interval_ns(NL_LAST_LEVEL));
    while (nl_interval_ns(timeline.window.level) < interval)
        timeline.window.level++;
    read_counts(xml);
    timeline.window.count = profile->sample_totals.count;
    if (interval != nl_interval_ns(timeline.window.level) || !nl_window_is_sound(timeline.window))
        return nl_input_refuse(xml->input, "the <timeline> has an interval or a first sample that none can have");
    nl_values memory = nl_values_if_any(xml, "memory");
    if (memory.at)
        read_memory(memory);
    NL_APPEND(&profile->timeline, timeline);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "run", .name = "timeline", .start = read_timeline}, {0}};

const nl_run_table nl_timeline_table = {
    .snapshot = snapshot, .merge = merge, .cut = cut, .renumber = renumber, .write = write_xml, .elements = elements};
