#include "tables/occupancy.h"

#include <stdlib.h>

#include "tables/table.h"

enum { OCCUPANCIES_PER_ELEMENT = 65536 }; /* keeps an attribute far below the size that parsers refuse */

/* The occupancies of a group have the same sample and activity. */
static uint32_t group_of(const nl_occupancy *occupancy)
{
    return (uint32_t)occupancy->activity << 16 | occupancy->sample;
}

static uint64_t order_of(const nl_occupancy *occupancy)
{
    return (uint64_t)group_of(occupancy) << 33 | (uint64_t)occupancy->is_kept << 32 | (uint32_t)(occupancy->rank + 1);
}

static int compare_occupancies(const void *a, const void *b)
{
    return NL_COMPARE(order_of(a), order_of(b));
}

/* They come in order, and the array has room. Ranks that are not kept come first in their group, so those that have
 * to give up their names are the node's last. */
static inline void add(nl_profile *out, nl_node *node, nl_occupancy next)
{
    if (!node->occupancies.count)
        node->occupancies.first = out->occupancies.count;
    nl_occupancy *own = out->occupancies.items + node->occupancies.first;
    uint32_t start = node->occupancies.count, count = next.count;
    while (!next.is_kept && start && group_of(&own[start - 1]) == group_of(&next))
        count += own[--start].count;
    if (count > NL_FEW_RANKS) {
        next.rank = -1;
        next.count = count;
        node->occupancies.count = start;
    }
    own[node->occupancies.count++] = next;
    out->occupancies.count = node->occupancies.first + node->occupancies.count;
}

void nl_occupancy_move(nl_profile *profile, const uint32_t *moved_to)
{
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        NL_KEEP_IN(nl_occupancy, occupancy, profile->occupancies, &node->occupancies,
                   moved_to[occupancy->sample] != NL_NONE);
        NL_CHANGE_EACH_IN (nl_occupancy, occupancy, profile->occupancies, node->occupancies)
            occupancy->sample = (uint16_t)moved_to[occupancy->sample];
    }
}

uint64_t nl_occupancy_count_shared(const nl_profile *profile)
{
    uint64_t count = 0;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        uint32_t group = NL_NONE;
        NL_EACH_IN (nl_occupancy, occupancy, profile->occupancies, node->occupancies) {
            count += !occupancy->is_kept && group_of(occupancy) != group;
            group = group_of(occupancy);
        }
    }
    return count;
}

static void gather(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *nodes)
{
    NL_ARRAY(nl_occupancy) all = {0};
    NL_EACH (const uint32_t, index, nodes->items, nodes->count)
        NL_EACH_IN (nl_occupancy, occupancy, from->occupancies, from->nodes.items[*index].occupancies)
            NL_APPEND(&all, *occupancy);
    nl_sort(all.items, all.count, sizeof(nl_occupancy), compare_occupancies);
    node->occupancies = (nl_span){0};
    if (NL_RESERVE(&out->occupancies, all.count))
        NL_EACH (const nl_occupancy, occupancy, all.items, all.count)
            add(out, node, *occupancy);
    out->occupancies.failed |= all.failed || nodes->failed;
    free(all.items);
}

static void place_samples(nl_decoded *decoded, nl_activity activity)
{
    nl_profile *profile = decoded->builder.profile;
    for (uint32_t i = 0; i < decoded->timeline_samples.count; i++) {
        const nl_timeline_sample *sample = &decoded->timeline_samples.items[i];
        if (sample->activity != activity)
            continue;
        nl_span *own = &profile->nodes.items[sample->node].occupancies;
        profile->occupancies.items[own->first + own->count++] = (nl_occupancy){.sample = (uint16_t)i,
                                                                               .activity = activity,
                                                                               .is_kept = decoded->options.keeps_rows,
                                                                               .rank = decoded->options.rank,
                                                                               .count = 1};
    }
}

/* It first counts each node's samples, so that they fall into place without sorting. */
static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    if (!decoded->timeline_samples.count || !NL_RESERVE(&profile->occupancies, decoded->timeline_samples.count))
        return;
    unsigned activities = 0;
    NL_EACH (const nl_timeline_sample, sample, decoded->timeline_samples.items, decoded->timeline_samples.count) {
        profile->nodes.items[sample->node].occupancies.count++;
        activities |= 1u << sample->activity;
    }
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        uint32_t first = profile->occupancies.count;
        profile->occupancies.count += node->occupancies.count;
        node->occupancies = (nl_span){.first = first};
    }
    for (nl_activity activity = 0; activities >> activity; activity++)
        if (activities >> activity & 1)
            place_samples(decoded, activity);
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    nl_span left = a->node->occupancies, right = b->node->occupancies;
    if (!NL_RESERVE(&out->occupancies, (size_t)left.count + right.count))
        return;
    const nl_occupancy *in_a = a->profile->occupancies.items, *in_b = b->profile->occupancies.items;
    for (uint32_t i = 0, j = 0; i < left.count || j < right.count;) {
        bool is_left =
            j == right.count || (i < left.count && order_of(&in_a[left.first + i]) < order_of(&in_b[right.first + j]));
        add(out, node, is_left ? in_a[left.first + i++] : in_b[right.first + j++]);
    }
}

static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    NL_EACH_IN (nl_occupancy, occupancy, source->profile->occupancies, source->node->occupancies)
        if (occupancy->rank == rank)
            NL_APPEND_TO(&node->occupancies, &out->occupancies, *occupancy);
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    if (!profile->occupancies.count)
        return;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        nl_occupancy *own = profile->occupancies.items + node->occupancies.first;
        for (uint32_t i = 0; i < node->occupancies.count; i++) {
            if (!own[i].is_kept || !nl_ranks_has(ranks, own[i].rank))
                continue;
            nl_occupancy dropped = own[i];
            dropped.is_kept = false;
            uint32_t place = i;
            for (; place && order_of(&own[place - 1]) > order_of(&dropped); place--)
                own[place] = own[place - 1];
            own[place] = dropped;
        }
    }
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_occupancy, occupancy, profile->occupancies.items, profile->occupancies.count)
        if (occupancy->rank >= 0)
            nl_move_rank(plan, &occupancy->rank);
}

/* Returns where the next group starts. */
static const nl_occupancy *add_group(nl_xml *xml, nl_ranks kept, const nl_occupancy *first, const nl_occupancy *end)
{
    uint32_t others = 0;
    const nl_occupancy *next = first;
    for (; next < end && group_of(next) == group_of(first); next++)
        others += next->is_kept ? 0 : next->count;
    nl_xml_add_integer(xml, others);
    for (const nl_occupancy *each = first; each < next; each++)
        if (each->rank >= 0)
            nl_xml_add_integer(xml, each->is_kept ? nl_ranks_position(kept, each->rank) : (uint32_t)each->rank);
    return next;
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    if (!node->occupancies.count)
        return;
    nl_ranks kept = nl_kept_ranks(profile);
    const nl_occupancy *next = profile->occupancies.items + node->occupancies.first,
                       *end = next + node->occupancies.count;
    while (next < end) {
        const nl_occupancy *first = next;
        nl_xml_start(xml, "moments");
        nl_xml_text_attribute(xml, "waiting", nl_is_waiting(first) ? "true" : "");
        nl_xml_text_attribute(xml, "activity", first->activity > NL_IN_MPI ? nl_activity_words[first->activity] : "");
        for (uint32_t expected = 0;
             next < end && next->activity == first->activity && next - first < OCCUPANCIES_PER_ELEMENT;) {
            nl_xml_next_group(xml);
            nl_xml_add_integer(xml, next->sample - expected);
            expected = next->sample + 1u;
            next = add_group(xml, kept, next, end);
        }
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
}

static void take(nl_values *values, nl_occupancy occupancy)
{
    nl_profile *profile = values->xml->profile;
    nl_node *node = nl_values_node(values->xml);
    bool is_in_order = !node->occupancies.count ||
                       order_of(&profile->occupancies.items[profile->occupancies.count - 1]) < order_of(&occupancy);
    if (!is_in_order || (occupancy.is_kept && occupancy.rank < 0))
        nl_values_refuse(values);
    NL_APPEND_TO(&node->occupancies, &profile->occupancies, occupancy);
}

static void read_group(nl_values *values, nl_occupancy occupancy)
{
    const nl_profile *profile = values->xml->profile;
    uint32_t others = (uint32_t)nl_values_integer(values, profile->about.rank_count);
    occupancy.count = others > NL_FEW_RANKS ? others : 1;
    for (uint32_t taken = 0; taken < others; taken += occupancy.count) {
        occupancy.rank = others > NL_FEW_RANKS ? -1 : (int32_t)nl_values_integer(values, NL_MAX_RANKS - 1);
        take(values, occupancy);
    }
    occupancy.count = 1;
    occupancy.is_kept = true;
    while (nl_values_go_on(values)) {
        uint32_t position = (uint32_t)nl_values_integer(values, NL_MAX_RANKS);
        occupancy.rank = nl_ranks_at(nl_kept_ranks(profile), position);
        take(values, occupancy);
    }
}

static nl_activity read_activity(nl_xml_input *xml)
{
    if (*nl_values_text(xml, "waiting", 0) == 't')
        return NL_IN_MPI;
    nl_values word = nl_values_if_any(xml, "activity");
    int activity = word.at ? nl_values_word(word.at, nl_activity_words, NL_ACTIVITIES) : NL_COMPUTE;
    if (activity == NL_ACTIVITIES)
        nl_values_refuse(&word);
    return activity % NL_ACTIVITIES;
}

static bool read_samples(nl_xml_input *xml)
{
    nl_occupancy occupancy = {.activity = read_activity(xml)};
    nl_values values = nl_values_of(xml, "values");
    uint32_t sample = 0;
    do {
        sample += (uint32_t)nl_values_integer(&values, NL_MOST_TIMELINE_SAMPLES);
        if (sample >= xml->profile->sample_totals.count)
            return nl_input_refuse(xml->input, "a node has a sample that the <timeline> does not");
        occupancy.sample = (uint16_t)sample++;
        read_group(&values, occupancy);
    } while (nl_values_next_group(&values));
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "moments", .start = read_samples}, {0}};

const nl_node_table nl_occupancy_table = {.snapshot = snapshot,
                                          .merge = merge,
                                          .gather = gather,
                                          .cut = cut,
                                          .drop = drop,
                                          .renumber = renumber,
                                          .write = write_xml,
                                          .elements = elements};
