/* Where the main threads of a recovered job were, and for how long. */
#include "tables/table.h"

static void snapshot(nl_reading *reading)
{
    if (!reading->options.is_recovered || reading->innermost == NL_NONE)
        return;
    nl_profile *profile = reading->draft.profile;
    nl_position position = {
        .ranks = profile->about.ranks, .least_ns = reading->innermost_ns, .most_ns = reading->innermost_ns};
    NL_APPEND_TO(&profile->nodes.items[reading->innermost].positions, &profile->positions, position);
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    static const nl_position none = {.least_ns = UINT64_MAX};
    const nl_position *left = nl_node_position(a->profile, a->node), *right = nl_node_position(b->profile, b->node);
    if (!left && !right)
        return;
    left = left ? left : &none;
    right = right ? right : &none;
    nl_position position = {.ranks = nl_unite(out, a, left->ranks, b, right->ranks),
                            .least_ns = NL_MIN(left->least_ns, right->least_ns),
                            .most_ns = NL_MAX(left->most_ns, right->most_ns)};
    NL_APPEND_TO(&node->positions, &out->positions, position);
}

/* No rank is in a sum of paths. */
static void fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden)
{
    (void)out, (void)node, (void)from, (void)hidden;
}

static void cut(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank)
{
    const nl_position *whole = nl_node_position(source->profile, source->node);
    if (!whole || !nl_ranks_has(nl_ranks_of(source->profile, whole->ranks), rank))
        return;
    nl_position position = {.ranks = out->about.ranks, .least_ns = whole->least_ns, .most_ns = whole->most_ns};
    NL_APPEND_TO(&node->positions, &out->positions, position);
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    (void)profile, (void)ranks;
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_position, position, profile->positions.items, profile->positions.count)
        nl_move_set(plan, &position->ranks);
}

static void finish(nl_profile *profile, const uint32_t *new_name)
{
    (void)profile, (void)new_name;
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    const nl_position *position = nl_node_position(profile, node);
    if (!position || !position->ranks.count)
        return;
    nl_xml_ranks(xml, "stopped", profile, position->ranks);
    nl_xml_add_integer(xml, position->least_ns);
    nl_xml_add_integer(xml, position->most_ns);
    nl_xml_figures(xml, "stopped-for");
}

static bool read_attributes(nl_xml_input *xml)
{
    nl_position position = {.ranks = nl_values_ranks(xml, "stopped")};
    if (position.ranks.count) {
        nl_values values = nl_values_of(xml, "stopped-for");
        position.least_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        position.most_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
        nl_values_end(&values);
        NL_APPEND_TO(&nl_values_node(xml)->positions, &xml->profile->positions, position);
    }
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "nodes", .name = "node", .start = read_attributes}, {0}};

NL_NODE_TABLE(positions);
