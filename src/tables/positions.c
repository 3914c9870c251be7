#include "tables/positions.h"

#include "tables/table.h"

static const struct {
    const char *ranks, *ages;
} attributes[2] = {{.ranks = "stopped", .ages = "stopped-for"}, {.ranks = "workers", .ages = "workers-for"}};

/* With stacks, the main thread's may be a function in its event. */
static uint32_t node_of(const nl_decoded *decoded, const nl_thread_position *where)
{
    return where->thread ? where->node : decoded->innermost;
}

static void add_position(nl_decoded *decoded, uint32_t node, bool of_workers)
{
    nl_profile *profile = decoded->builder.profile;
    nl_position position = {.is_of_workers = of_workers, .least_ns = UINT64_MAX};
    NL_EACH (const nl_thread_position, where, decoded->thread_positions.items, decoded->thread_positions.count) {
        if (node_of(decoded, where) != node || (where->thread != 0) != of_workers)
            continue;
        position.ranks = profile->about.ranks;
        position.least_ns = NL_MIN(position.least_ns, where->age_ns);
        position.most_ns = NL_MAX(position.most_ns, where->age_ns);
    }
    if (position.ranks.count)
        NL_APPEND_TO(&profile->nodes.items[node].positions, &profile->positions, position);
}

static void snapshot(nl_decoded *decoded)
{
    if (!decoded->options.is_recovered)
        return;
    NL_EACH (const nl_thread_position, where, decoded->thread_positions.items, decoded->thread_positions.count) {
        uint32_t node = node_of(decoded, where);
        if (node == NL_NONE || decoded->builder.profile->nodes.items[node].positions.count)
            continue;
        add_position(decoded, node, false);
        add_position(decoded, node, true);
    }
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    static const nl_position none = {.least_ns = UINT64_MAX};
    for (int of_workers = 0; of_workers < 2 && (a->node->positions.count || b->node->positions.count); of_workers++) {
        const nl_position *left = nl_node_position(a->profile, a->node, of_workers);
        const nl_position *right = nl_node_position(b->profile, b->node, of_workers);
        if (!left && !right)
            continue;
        left = left ? left : &none;
        right = right ? right : &none;
        nl_position position = {.is_of_workers = of_workers,
                                .ranks = nl_unite(out, a, left->ranks, b, right->ranks),
                                .least_ns = NL_MIN(left->least_ns, right->least_ns),
                                .most_ns = NL_MAX(left->most_ns, right->most_ns)};
        NL_APPEND_TO(&node->positions, &out->positions, position);
    }
}

/* No rank is in a sum of hidden paths. */
static void gather(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *nodes)
{
    node->positions = (nl_span){0};
    for (int of_workers = 0; of_workers < 2 && nl_node_kind(out, node) != NL_OTHER; of_workers++) {
        nl_position all = {.is_of_workers = of_workers, .least_ns = UINT64_MAX};
        NL_EACH (const uint32_t, index, nodes->items, nodes->count) {
            const nl_position *part = nl_node_position(from, &from->nodes.items[*index], of_workers);
            if (!part)
                continue;
            nl_ranks_add_to(&out->ranges, &all.ranks, nl_ranks_of(from, part->ranks));
            all.least_ns = NL_MIN(all.least_ns, part->least_ns);
            all.most_ns = NL_MAX(all.most_ns, part->most_ns);
        }
        if (all.ranks.count)
            NL_APPEND_TO(&node->positions, &out->positions, all);
    }
}

static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    NL_EACH_IN (nl_position, whole, source->profile->positions, source->node->positions) {
        nl_position position = *whole;
        position.ranks = out->about.ranks;
        if (nl_ranks_has(nl_ranks_of(source->profile, whole->ranks), rank))
            NL_APPEND_TO(&node->positions, &out->positions, position);
    }
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_position, position, profile->positions.items, profile->positions.count)
        nl_move_set(plan, &position->ranks);
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    NL_EACH_IN (nl_position, position, profile->positions, node->positions) {
        if (!position->ranks.count)
            continue;
        nl_xml_ranks(xml, attributes[position->is_of_workers].ranks, profile, position->ranks);
        nl_xml_add_integer(xml, position->least_ns);
        nl_xml_add_integer(xml, position->most_ns);
        nl_xml_figures(xml, attributes[position->is_of_workers].ages);
    }
}

static bool read_attributes(nl_xml_input *xml)
{
    for (int of_workers = 0; of_workers < 2; of_workers++) {
        nl_position position = {.is_of_workers = of_workers,
                                .ranks = nl_values_ranks(xml, attributes[of_workers].ranks)};
        if (!position.ranks.count)
            continue;
        nl_values values = nl_values_of(xml, attributes[of_workers].ages);
        position.least_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        position.most_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        nl_values_end(&values);
        NL_APPEND_TO(&nl_values_node(xml)->positions, &xml->profile->positions, position);
    }
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "nodes", .name = "node", .start = read_attributes}, {0}};

const nl_node_table nl_positions_table = {.snapshot = snapshot,
                                          .merge = merge,
                                          .gather = gather,
                                          .cut = cut,
                                          .renumber = renumber,
                                          .write = write_xml,
                                          .elements = elements};
