#include "tables/sightings.h"

#include <stdlib.h>

#include "tables/table.h"

enum { SIGHTINGS_PER_ELEMENT = 65536 }; /* keeps an attribute far below the size that parsers refuse */

/* The sightings of a group have the same moment, and all wait or all work. */
static uint32_t group_of(const nl_sighting *sighting)
{
    return (uint32_t)sighting->is_waiting << 16 | sighting->moment;
}

static uint64_t order_of(const nl_sighting *sighting)
{
    return (uint64_t)group_of(sighting) << 33 | (uint64_t)sighting->is_kept << 32 | (uint32_t)(sighting->rank + 1);
}

static int compare_sightings(const void *a, const void *b)
{
    return NL_COMPARE(order_of(a), order_of(b));
}

/* They come in order, and the array has room. Ranks that are not kept come first in their group, so those that have
 * to give up their names are the node's last. */
static inline void add(nl_profile *out, nl_node *node, nl_sighting next)
{
    if (!node->sightings.count)
        node->sightings.first = out->sightings.count;
    nl_sighting *own = out->sightings.items + node->sightings.first;
    uint32_t start = node->sightings.count, count = next.count;
    while (!next.is_kept && start && group_of(&own[start - 1]) == group_of(&next))
        count += own[--start].count;
    if (count > NL_FEW_RANKS) {
        next.rank = -1;
        next.count = count;
        node->sightings.count = start;
    }
    own[node->sightings.count++] = next;
    out->sightings.count = node->sightings.first + node->sightings.count;
}

void nl_sightings_move(nl_profile *profile, const uint32_t *moved_to)
{
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        NL_KEEP_IN(nl_sighting, sighting, profile->sightings, &node->sightings, moved_to[sighting->moment] != NL_NONE);
        NL_CHANGE_EACH_IN (nl_sighting, sighting, profile->sightings, node->sightings)
            sighting->moment = (uint16_t)moved_to[sighting->moment];
    }
}

uint64_t nl_sightings_count_crowds(const nl_profile *profile)
{
    uint64_t count = 0;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        uint32_t group = NL_NONE;
        NL_EACH_IN (nl_sighting, sighting, profile->sightings, node->sightings) {
            count += !sighting->is_kept && group_of(sighting) != group;
            group = group_of(sighting);
        }
    }
    return count;
}

void nl_sightings_gather(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *nodes)
{
    NL_ARRAY(nl_sighting) all = {0};
    NL_EACH (const uint32_t, index, nodes->items, nodes->count)
        NL_EACH_IN (nl_sighting, sighting, from->sightings, from->nodes.items[*index].sightings)
            NL_APPEND(&all, *sighting);
    nl_sort(all.items, all.count, sizeof(nl_sighting), compare_sightings);
    node->sightings = (nl_span){0};
    if (NL_RESERVE(&out->sightings, all.count))
        NL_EACH (const nl_sighting, sighting, all.items, all.count)
            add(out, node, *sighting);
    out->sightings.failed |= all.failed || nodes->failed;
    free(all.items);
}

/* Counts each node's first, so that they fall into place without sorting. All moments of a node wait, or none does. */
static void snapshot(nl_reading *reading)
{
    nl_profile *profile = reading->draft.profile;
    if (!reading->glimpses.count || !NL_RESERVE(&profile->sightings, reading->glimpses.count))
        return;
    NL_EACH (const nl_glimpse, glimpse, reading->glimpses.items, reading->glimpses.count)
        profile->nodes.items[glimpse->node].sightings.count++;
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        uint32_t first = profile->sightings.count;
        profile->sightings.count += node->sightings.count;
        node->sightings = (nl_span){.first = first};
    }
    for (uint32_t i = 0; i < reading->glimpses.count; i++) {
        const nl_glimpse *glimpse = &reading->glimpses.items[i];
        nl_span *own = &profile->nodes.items[glimpse->node].sightings;
        profile->sightings.items[own->first + own->count++] = (nl_sighting){.moment = (uint16_t)i,
                                                                            .is_waiting = glimpse->is_waiting,
                                                                            .is_kept = reading->options.keeps_rows,
                                                                            .rank = reading->options.rank,
                                                                            .count = 1};
    }
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    nl_span left = a->node->sightings, right = b->node->sightings;
    if (!NL_RESERVE(&out->sightings, (size_t)left.count + right.count))
        return;
    const nl_sighting *in_a = a->profile->sightings.items, *in_b = b->profile->sightings.items;
    for (uint32_t i = 0, j = 0; i < left.count || j < right.count;) {
        bool is_left =
            j == right.count || (i < left.count && order_of(&in_a[left.first + i]) < order_of(&in_b[right.first + j]));
        add(out, node, is_left ? in_a[left.first + i++] : in_b[right.first + j++]);
    }
}

static void fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden)
{
    nl_indices seen = {0};
    NL_EACH (const uint32_t, top, hidden->items, from->sightings.count ? hidden->count : 0)
        for (uint32_t i = *top; i <= *top + from->nodes.items[*top].descendants; i++)
            NL_APPEND(&seen, i);
    nl_sightings_gather(out, node, from, &seen);
    free(seen.items);
}

static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    NL_EACH_IN (nl_sighting, sighting, source->profile->sightings, source->node->sightings)
        if (sighting->rank == rank)
            NL_APPEND_TO(&node->sightings, &out->sightings, *sighting);
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    NL_EACH (const nl_node, node, profile->nodes.items, profile->sightings.count ? profile->nodes.count : 0) {
        nl_sighting *own = profile->sightings.items + node->sightings.first;
        for (uint32_t i = 0; i < node->sightings.count; i++) {
            if (!own[i].is_kept || !nl_ranks_has(ranks, own[i].rank))
                continue;
            nl_sighting dropped = own[i];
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
    NL_EACH (nl_sighting, sighting, profile->sightings.items, profile->sightings.count)
        if (sighting->rank >= 0)
            nl_move_rank(plan, &sighting->rank);
}

static void finish(nl_profile *profile, const uint32_t *new_name)
{
    (void)profile, (void)new_name;
}

/* Returns where the next group starts. */
static const nl_sighting *add_group(nl_xml *xml, nl_ranks kept, const nl_sighting *first, const nl_sighting *end)
{
    uint32_t others = 0;
    const nl_sighting *next = first;
    for (; next < end && group_of(next) == group_of(first); next++)
        others += next->is_kept ? 0 : next->count;
    nl_xml_add_integer(xml, others);
    for (const nl_sighting *each = first; each < next; each++)
        if (each->rank >= 0)
            nl_xml_add_integer(xml, each->is_kept ? nl_ranks_position(kept, each->rank) : (uint32_t)each->rank);
    return next;
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    if (!node->sightings.count)
        return;
    nl_ranks kept = nl_ranks_of(profile, profile->about.detail_ranks);
    const nl_sighting *next = profile->sightings.items + node->sightings.first, *end = next + node->sightings.count;
    while (next < end) {
        const nl_sighting *first = next;
        nl_xml_start(xml, "moments");
        nl_xml_text_attribute(xml, "waiting", first->is_waiting ? "true" : "");
        for (uint32_t expected = 0;
             next < end && next->is_waiting == first->is_waiting && next - first < SIGHTINGS_PER_ELEMENT;) {
            nl_xml_next_group(xml);
            nl_xml_add_integer(xml, next->moment - expected);
            expected = next->moment + 1u;
            next = add_group(xml, kept, next, end);
        }
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
}

static void take(nl_values *values, nl_sighting sighting)
{
    nl_profile *profile = values->xml->profile;
    nl_node *node = nl_values_node(values->xml);
    bool is_in_order = !node->sightings.count ||
                       order_of(&profile->sightings.items[profile->sightings.count - 1]) < order_of(&sighting);
    if (!is_in_order || (sighting.is_kept && sighting.rank < 0))
        nl_values_refuse(values);
    NL_APPEND_TO(&node->sightings, &profile->sightings, sighting);
}

static void read_group(nl_values *values, nl_sighting sighting)
{
    const nl_profile *profile = values->xml->profile;
    uint32_t others = (uint32_t)nl_values_integer(values, profile->about.rank_count);
    sighting.count = others > NL_FEW_RANKS ? others : 1;
    for (uint32_t taken = 0; taken < others; taken += sighting.count) {
        sighting.rank = others > NL_FEW_RANKS ? -1 : (int32_t)nl_values_integer(values, NL_MAX_RANKS - 1);
        take(values, sighting);
    }
    sighting.count = 1;
    sighting.is_kept = true;
    while (nl_values_go_on(values)) {
        uint32_t position = (uint32_t)nl_values_integer(values, NL_MAX_RANKS);
        sighting.rank = nl_ranks_at(nl_ranks_of(profile, profile->about.detail_ranks), position);
        take(values, sighting);
    }
}

static bool read_moments(nl_xml_input *xml)
{
    nl_sighting sighting = {.is_waiting = *nl_values_text(xml, "waiting", 0) == 't'};
    nl_values values = nl_values_of(xml, "values");
    uint32_t moment = 0;
    do {
        moment += (uint32_t)nl_values_integer(&values, NL_MOST_MOMENTS);
        if (moment >= xml->profile->censuses.count)
            return nl_input_refuse(xml->input, "a node has a moment that the <timeline> does not");
        sighting.moment = (uint16_t)moment++;
        read_group(&values, sighting);
    } while (nl_values_next_group(&values));
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "moments", .start = read_moments}, {0}};

NL_NODE_TABLE(sightings);
