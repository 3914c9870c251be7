#include "tables/sizes.h"

#include <stdlib.h>

#include "tables/table.h"

static void add(nl_size *bins, nl_size part)
{
    bins[part.bin].bin = part.bin;
    bins[part.bin].calls += part.calls;
    bins[part.bin].time_ns += part.time_ns;
    bins[part.bin].bytes += part.bytes;
}

static void add_node(nl_size *bins, const nl_profile *profile, const nl_node *node)
{
    NL_EACH_IN (nl_size, size, profile->sizes, node->sizes)
        add(bins, *size);
}

static void keep(nl_profile *out, nl_node *node, const nl_size *bins)
{
    NL_EACH (const nl_size, size, bins, NL_SIZE_BINS)
        if (size->calls)
            NL_APPEND_TO(&node->sizes, &out->sizes, *size);
}

typedef struct {
    uint32_t node; /* first, for nl_compare_indices */
    const nl_recorded_transfers *recorded;
} thread_size;

static nl_size size_of(const nl_decoded *decoded, const nl_recorded_transfers *recorded)
{
    uint64_t sent = nl_atomic_load(&recorded->amounts[NL_BYTES_SENT]);
    return (nl_size){.bin = (uint32_t)recorded->key % NL_SIZE_BINS,
                     .calls = nl_atomic_load(&recorded->calls),
                     .time_ns = nl_decoded_ns(decoded, nl_atomic_load(&recorded->ticks)),
                     .bytes = sent ? sent : nl_atomic_load(&recorded->amounts[NL_BYTES_RECEIVED])};
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    NL_ARRAY(thread_size) all = {0};
    for (nl_entries each = {.kind = NL_TRANSFERS}; nl_decoded_next(decoded, &each);) {
        thread_size found = {.node = nl_decoded_node(decoded, &each), .recorded = each.entry};
        if (found.node != NL_NONE)
            NL_APPEND(&all, found);
    }
    nl_sort(all.items, all.count, sizeof(thread_size), nl_compare_indices);
    for (uint32_t next = 0; next < all.count;) {
        uint32_t node = all.items[next].node;
        nl_size bins[NL_SIZE_BINS] = {0};
        for (; next < all.count && all.items[next].node == node; next++)
            add(bins, size_of(decoded, all.items[next].recorded));
        keep(profile, &profile->nodes.items[node], bins);
    }
    profile->sizes.failed |= all.failed;
    free(all.items);
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    if (!a->node->sizes.count && !b->node->sizes.count)
        return;
    nl_size bins[NL_SIZE_BINS] = {0};
    add_node(bins, a->profile, a->node);
    add_node(bins, b->profile, b->node);
    keep(out, node, bins);
}

static void gather(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *nodes)
{
    if (!from->sizes.count)
        return;
    nl_size bins[NL_SIZE_BINS] = {0};
    NL_EACH (const uint32_t, index, nodes->items, nodes->count)
        add_node(bins, from, &from->nodes.items[*index]);
    node->sizes = (nl_span){0};
    keep(out, node, bins);
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    if (!node->sizes.count)
        return;
    nl_xml_start(xml, "sizes");
    NL_EACH_IN (nl_size, size, profile->sizes, node->sizes) {
        nl_xml_next_group(xml);
        nl_xml_add_integer(xml, size->bin);
        nl_xml_add_integer(xml, size->calls);
        nl_xml_add_integer(xml, size->time_ns);
        nl_xml_add_integer(xml, size->bytes);
    }
    nl_xml_figures(xml, "values");
    nl_xml_end(xml);
}

static bool read_sizes(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_node *node = nl_values_node(xml);
    nl_values values = nl_values_of(xml, "values");
    do {
        nl_size size = {.bin = (uint32_t)nl_values_integer(&values, NL_SIZE_BINS - 1)};
        size.calls = nl_values_integer(&values, NL_MOST_IN_SUM);
        size.time_ns = nl_values_integer(&values, NL_MOST_IN_SUM);
        size.bytes = nl_values_integer(&values, NL_MOST_IN_SUM);
        if (!size.calls || (node->sizes.count && profile->sizes.items[profile->sizes.count - 1].bin >= size.bin))
            nl_values_refuse(&values);
        NL_APPEND_TO(&node->sizes, &profile->sizes, size);
    } while (nl_values_next_group(&values));
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "sizes", .start = read_sizes}, {0}};

/* No `cut`, since sizes are not kept by rank. */
const nl_node_table nl_sizes_table = {
    .snapshot = snapshot, .merge = merge, .gather = gather, .write = write_xml, .elements = elements};
