/* Which ranks entered a path, and on which it was still open. */
#include "tables/table.h"

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        node->ranks = profile->about.ranks;
        node->rank_count = 1;
    }
    NL_EACH (const nl_thread_times, times, decoded->thread_times.items, decoded->thread_times.count)
        if (times->is_open && !(decoded->options.is_final && times->node == 0))
            profile->nodes.items[times->node].open_ranks = profile->about.ranks;
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    node->rank_count = a->node->rank_count + b->node->rank_count;
    node->ranks = nl_unite(out, a, a->node->ranks, b, b->node->ranks);
    node->open_ranks = nl_unite(out, a, a->node->open_ranks, b, b->node->open_ranks);
}

/* It lists its parent's ranks, and is marked as not knowing its own. */
static void fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden)
{
    (void)from, (void)hidden;
    node->ranks = out->nodes.items[node->parent].ranks;
    node->rank_count = out->nodes.items[node->parent].rank_count;
    node->unknown |= NL_UNKNOWN_RANKS;
}

static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    node->ranks = out->about.ranks;
    node->rank_count = 1;
    if (nl_ranks_has(nl_ranks_of(source->profile, source->node->open_ranks), rank))
        node->open_ranks = node->ranks;
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count) {
        nl_move_set(plan, &node->ranks);
        nl_move_set(plan, &node->open_ranks);
    }
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    if (node->rank_count != profile->about.rank_count)
        nl_xml_ranks(xml, "ranks", profile, node->ranks);
    nl_xml_ranks(xml, "open", profile, node->open_ranks);
}

static bool read_attributes(nl_xml_input *xml)
{
    const nl_profile *profile = xml->profile;
    nl_node *node = nl_values_node(xml);
    node->open_ranks = nl_values_ranks(xml, "open");
    node->ranks = nl_values_ranks(xml, "ranks");
    if (!node->ranks.count) {
        node->ranks = profile->about.ranks;
        node->rank_count = profile->about.rank_count;
        return !nl_values_failed(xml);
    }
    nl_ranks ranks = nl_ranks_of(profile, node->ranks), covered = nl_ranks_of(profile, profile->about.ranks);
    node->rank_count = nl_ranks_count(ranks);
    if (node->rank_count > profile->about.rank_count || !nl_ranks_has(covered, nl_ranks_at(ranks, 0)) ||
        !nl_ranks_has(covered, nl_ranks_at(ranks, node->rank_count - 1)))
        nl_input_refuse(xml->input, "a node has ranks that the run does not");
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "nodes", .name = "node", .start = read_attributes}, {0}};

const nl_node_table nl_entered_ranks_table = {.snapshot = snapshot,
                                              .merge = merge,
                                              .fold = fold,
                                              .cut = cut,
                                              .renumber = renumber,
                                              .write = write_xml,
                                              .elements = elements};
