#include "tables/teams.h"

#include "tables/table.h"

void nl_team_add(nl_team *sum, const nl_team *part)
{
    sum->most_threads = NL_MAX(sum->most_threads, part->most_threads);
    for (int i = 0; i < NL_TEAM_TIMES; i++)
        sum->ns[i] += part->ns[i];
}

static void add(nl_profile *out, nl_node *node, const nl_team *part)
{
    if (!node->teams.count)
        NL_APPEND_TO(&node->teams, &out->teams, (nl_team){0});
    if (node->teams.count)
        nl_team_add(&out->teams.items[node->teams.first], part);
}

static void add_node(nl_profile *out, nl_node *node, const nl_profile *from, const nl_node *part)
{
    NL_EACH_IN (nl_team, team, from->teams, part->teams)
        add(out, node, team);
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    for (nl_entries each = {.kind = NL_TEAMS}; nl_decoded_next(decoded, &each);) {
        const nl_recorded_team *recorded = each.entry;
        nl_team team = {.most_threads = (uint32_t)nl_atomic_load(&recorded->most_threads)};
        for (int i = 0; i < NL_TEAM_TIMES; i++)
            team.ns[i] = nl_decoded_ns(decoded, nl_atomic_load(&recorded->ticks[i]));
        uint32_t node = nl_decoded_node(decoded, &each);
        if (node != NL_NONE && team.most_threads > 1)
            add(profile, &profile->nodes.items[node], &team);
    }
}

static void merge(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b)
{
    add_node(out, node, a->profile, a->node);
    add_node(out, node, b->profile, b->node);
}

static void gather(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *nodes)
{
    node->teams = (nl_span){0};
    if (!from->teams.count)
        return;
    NL_EACH (const uint32_t, index, nodes->items, nodes->count)
        add_node(out, node, from, &from->nodes.items[*index]);
}

static void write_xml(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    NL_EACH_IN (nl_team, team, profile->teams, node->teams) {
        nl_xml_start(xml, "team");
        nl_xml_integer_attribute(xml, "threads", team->most_threads);
        for (int i = 0; i < NL_TEAM_TIMES; i++)
            nl_xml_add_integer(xml, team->ns[i]);
        nl_xml_figures(xml, "values");
        nl_xml_end(xml);
    }
}

static bool read_team(nl_xml_input *xml)
{
    nl_team team = {.most_threads = (uint32_t)nl_values_one(xml, "threads", UINT32_MAX)};
    nl_values values = nl_values_of(xml, "values");
    for (int i = 0; i < NL_TEAM_TIMES; i++)
        team.ns[i] = nl_values_integer(&values, NL_MOST_IN_SUM);
    nl_values_end(&values);
    if (nl_values_node(xml)->teams.count)
        return nl_input_refuse(xml->input, "a node has a second <team>");
    add(xml->profile, nl_values_node(xml), &team);
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "node", .name = "team", .start = read_team}, {0}};

/* No `cut`, since teams are not kept by rank. */
const nl_node_table nl_teams_table = {
    .snapshot = snapshot, .merge = merge, .gather = gather, .write = write_xml, .elements = elements};
