/* Our own XML, as viewers/xml.c writes it. It checks all that the rest of the code takes for granted in a profile. */
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "profile/facts.h"
#include "profile/format.h"
#include "profile/loops.h"
#include "readers/values.h"

typedef struct {
    nl_string texts[4];
    uint32_t announced_nodes;
    nl_u128 route_passes;
    uint32_t first_step;
} reader;

static const char *text_of(nl_xml_input *xml, const char *name, int slot)
{
    return nl_values_text(xml, name, &((reader *)xml->state)->texts[slot]);
}

/* Every node is new to the draft, so the one being read is the last. */
static nl_node *last_node(const nl_xml_input *xml)
{
    return &xml->profile->nodes.items[xml->profile->nodes.count - 1];
}

/* Makes room for an item that a span is about to count. */
#define HAS_ROOM(xml, table) (NL_RESERVE(&(xml)->profile->table, 1) || nl_input_refuse((xml)->input, "out of memory"))

static bool start_root(nl_xml_input *xml)
{
    nl_values version = nl_values_of(xml, "version");
    const char *text = version.at + strspn(version.at, " "), *rest = text;
    nl_u128 major;
    if (!nl_text_scan_integer(&rest, &major) || !major)
        nl_values_refuse(&version);
    else if (major > NL_FORMAT_MAJOR)
        nl_input_refuse(xml->input, "its format is version %.20s, and this nestlog reads %d.x; use a newer nestlog",
                        text, NL_FORMAT_MAJOR);
    return !nl_values_failed(xml);
}

static bool end_root(nl_xml_input *xml)
{
    return xml->profile->nodes.count || nl_input_refuse(xml->input, "the profile has no <node>");
}

static uint32_t read_unknown(nl_xml_input *xml)
{
    uint32_t flags = 0;
    for (char *rest = nl_values_if_any(xml, "unknown").at ? xml->text.items : NULL; rest;)
        flags |= 1u << nl_values_word(strsep(&rest, " "), nl_unknown_words, NL_UNKNOWN_FLAGS);
    return flags & ((1u << NL_UNKNOWN_FLAGS) - 1);
}

static bool start_run(nl_xml_input *xml)
{
    nl_about *about = &xml->profile->about;
    if (about->rank_count)
        return nl_input_refuse(xml->input, "there is a second <run>");
    nl_values_of(xml, "ranks");
    about->ranks = nl_values_ranks(xml, "ranks");
    about->rank_count = nl_ranks_count(nl_ranks_of(xml->profile, about->ranks));
    about->detail_ranks = nl_values_ranks(xml, "detail");
    about->missing_ranks = nl_values_ranks(xml, "missing");
    about->ranks_unknown = read_unknown(xml) & NL_UNKNOWN_RANKS;
    nl_values values = nl_values_of(xml, "threshold");
    if (!nl_text_to_percent(values.at, 100, &about->threshold))
        nl_values_refuse(&values);
    struct tm parts = {0};
    if ((values = nl_values_if_any(xml, "started")).at && !strptime(values.at, "%Y-%m-%dT%H:%M:%SZ", &parts))
        nl_values_refuse(&values);
    about->started = values.at ? timegm(&parts) : 0;
    return !nl_values_failed(xml);
}

static bool start_fact(nl_xml_input *xml)
{
    int kind = nl_values_word(nl_values_of(xml, "kind").at, nl_fact_words, NL_FACT_KINDS);
    if (kind == NL_FACT_KINDS)
        return !nl_values_failed(xml);
    uint64_t count = nl_values_if_any(xml, "count").at ? (uint64_t)nl_values_one(xml, "count", UINT64_MAX) : 0;
    nl_values_of(xml, "ranks");
    nl_span ranks = nl_values_ranks(xml, "ranks");
    if (!HAS_ROOM(xml, facts))
        return false;
    nl_facts_add(xml->profile, (nl_fact_kind)kind, text_of(xml, "name", 0), text_of(xml, "value", 1), count, ranks);
    xml->profile->facts.items[xml->profile->facts.count - 1].is_rest = strcmp(text_of(xml, "rest", 0), "true") == 0;
    return !nl_values_failed(xml);
}

static bool start_metric(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    const char *path = text_of(xml, "path", 0);
    nl_text previous = profile->metrics.count ? profile->metrics.items[profile->metrics.count - 1].path : 0;
    if (strcmp(nl_text_of(profile, previous), path) >= 0)
        return nl_input_refuse(xml->input, "the metric \"%.80s\" is out of order", path);
    bool is_gauge = strcmp(nl_values_of(xml, "combine").at, "max") == 0;
    nl_profile_add_metric(profile, is_gauge, path, text_of(xml, "unit", 1), text_of(xml, "label", 2),
                          text_of(xml, "description", 3));
    return !nl_values_failed(xml);
}

static bool start_nodes(nl_xml_input *xml)
{
    if (!xml->profile->about.rank_count || xml->profile->nodes.count)
        return nl_input_refuse(xml->input, "<nodes> must come once, after <run>");
    nl_u128 count = nl_values_one(xml, "count", UINT64_MAX);
    if (count > NL_MAX_READ_PATHS)
        return nl_input_refuse(xml->input, "it has more paths than the limit of %d", NL_MAX_READ_PATHS);
    ((reader *)xml->state)->announced_nodes = (uint32_t)count;
    return !nl_values_failed(xml);
}

/* A node that was lost or changed by hand would make every total above it a lie. */
static bool times_add_up(const nl_profile *profile)
{
    nl_u128 difference = profile->nodes.items[0].over_ranks[NL_TIME].sum;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        difference -= node->over_ranks[NL_SELF].sum;
    return difference == 0;
}

static bool end_nodes(nl_xml_input *xml)
{
    uint32_t announced = ((reader *)xml->state)->announced_nodes, count = xml->profile->nodes.count;
    if (count != announced)
        return nl_input_refuse(xml->input, "<nodes> announces %u nodes, and holds %u", announced, count);
    return !count || times_add_up(xml->profile) ||
           nl_input_refuse(xml->input, "the self times of the nodes do not add up to the time of the root");
}

static uint32_t read_name(nl_xml_input *xml)
{
    int kind = nl_values_word(text_of(xml, "kind", 0), nl_kind_words, NL_KINDS);
    return nl_input_name(xml->input, kind == NL_KINDS ? NL_EVENT : (nl_kind)kind, text_of(xml, "name", 0),
                         text_of(xml, "category", 1));
}

static bool add_node(nl_xml_input *xml)
{
    const nl_profile *profile = xml->profile;
    uint32_t count = profile->nodes.count, parent = count - 1;
    uint32_t depth = (uint32_t)nl_values_one(xml, "depth", UINT32_MAX);
    if (count ? depth == 0 || depth > last_node(xml)->depth + 1 : depth != 0)
        return nl_input_refuse(xml->input, "a node at depth %u cannot come here", depth);
    while (count && profile->nodes.items[parent].depth >= depth)
        parent = profile->nodes.items[parent].parent;
    if (count && nl_node_kind(profile, &profile->nodes.items[parent]) == NL_OTHER)
        return nl_input_refuse(xml->input, "a node of the kind \"other\" has a child");
    uint32_t index = nl_input_node(xml->input, count ? parent : NL_NONE, read_name(xml));
    return index == count || nl_input_refuse(xml->input, "the same path comes twice");
}

static void read_node_ranks(nl_xml_input *xml, nl_node *node)
{
    const nl_profile *profile = xml->profile;
    node->open_ranks = nl_values_ranks(xml, "open");
    node->ranks = nl_values_ranks(xml, "ranks");
    if (!node->ranks.count) {
        node->ranks = profile->about.ranks;
        node->rank_count = profile->about.rank_count;
        return;
    }
    nl_ranks ranks = nl_ranks_of(profile, node->ranks), covered = nl_ranks_of(profile, profile->about.ranks);
    node->rank_count = nl_ranks_count(ranks);
    if (node->rank_count > profile->about.rank_count || !nl_ranks_has(covered, nl_ranks_at(ranks, 0)) ||
        !nl_ranks_has(covered, nl_ranks_at(ranks, node->rank_count - 1)))
        nl_input_refuse(xml->input, "a node has ranks that the run does not");
}

static void read_position(nl_xml_input *xml, nl_position *position)
{
    if (!(position->ranks = nl_values_ranks(xml, "stopped")).count)
        return;
    nl_values values = nl_values_of(xml, "stopped-for");
    position->least_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    position->most_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    nl_values_end(&values);
}

static bool start_node(nl_xml_input *xml)
{
    if (!add_node(xml))
        return false;
    nl_node *node = last_node(xml);
    read_node_ranks(xml, node);
    read_position(xml, &node->position);
    for (int i = 0; i < NL_QUANTITIES; i++) {
        const char *name = nl_format_stats[i].attribute;
        nl_values values = nl_format_stats[i].is_optional ? nl_values_if_any(xml, name) : nl_values_of(xml, name);
        node->over_ranks[i] = values.at ? nl_values_stat(values) : node->over_ranks[NL_TIME];
    }
    nl_values values = nl_values_if_any(xml, "per-thread");
    node->over_threads = values.at ? nl_values_stat(values) : node->over_ranks[NL_TIME];

    values = nl_values_of(xml, "per-call");
    node->call_min_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    node->call_max_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    node->call_scatter = nl_values_real(&values, 0);
    nl_values_end(&values);

    values = nl_values_if_any(xml, "threads");
    node->most_threads = values.at ? (uint32_t)nl_values_integer(&values, UINT32_MAX) : 1;
    node->thread_count = values.at ? (uint64_t)nl_values_integer(&values, INT64_MAX) : node->rank_count;
    node->unknown = read_unknown(xml);
    node->amounts.first = xml->profile->amounts.count;
    node->rows.first = xml->profile->rows.count;
    return !nl_values_failed(xml);
}

/* `previous` is the metric before it in the same list, or NL_NONE. */
static uint32_t read_metric(nl_values *values, uint32_t previous)
{
    uint32_t metric = (uint32_t)nl_values_integer(values, NL_NONE - 1);
    if (metric >= values->xml->profile->metrics.count || (previous != NL_NONE && metric <= previous))
        nl_values_refuse(values);
    return metric;
}

static bool start_amount(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    nl_span *amounts = &last_node(xml)->amounts;
    nl_values values = nl_values_of(xml, "metric");
    nl_amount amount = {
        read_metric(&values, amounts->count ? profile->amounts.items[profile->amounts.count - 1].metric : NL_NONE)};
    amount.over_ranks = nl_values_real_stat(nl_values_of(xml, "values"));
    NL_APPEND(&profile->amounts, amount);
    amounts->count = profile->amounts.count - amounts->first;
    return !nl_values_failed(xml);
}

static void read_row(nl_values *values, nl_span *rows)
{
    nl_profile *profile = values->xml->profile;
    nl_row row = {.values.first = profile->values.count};
    row.rank = (int32_t)nl_values_integer(values, NL_MAX_RANKS - 1);
    row.thread = (uint32_t)nl_values_integer(values, UINT32_MAX);
    row.calls = (uint64_t)nl_values_integer(values, UINT64_MAX);
    row.time_ns = (uint64_t)nl_values_integer(values, UINT64_MAX);
    row.self_ns = (uint64_t)nl_values_integer(values, row.time_ns);
    for (nl_value value = {NL_NONE}; nl_values_go_on(values);) {
        value.metric = read_metric(values, value.metric);
        value.amount = nl_values_real(values, -DBL_MAX);
        NL_APPEND(&profile->values, value);
    }
    row.values.count = profile->values.count - row.values.first;
    if (!HAS_ROOM(values->xml, rows))
        return;
    if (rows->count && nl_compare_rows(&profile->rows.items[profile->rows.count - 1], &row) >= 0)
        nl_input_refuse(values->xml->input, "the rows of a node are out of order");
    profile->rows.items[profile->rows.count++] = row;
    rows->count++;
}

static bool start_rows(nl_xml_input *xml)
{
    nl_values values = nl_values_of(xml, "values");
    do
        read_row(&values, &last_node(xml)->rows);
    while (!nl_values_failed(xml) && *values.at++ == ';');
    return !nl_values_failed(xml);
}

static bool start_loop(nl_xml_input *xml)
{
    nl_loop loop = {.passes = nl_values_one(xml, "passes", ~(nl_u128)0)};
    loop.most_passes = (uint64_t)nl_values_one(xml, "most-passes", UINT64_MAX);
    nl_values values = nl_values_of(xml, "per-pass");
    loop.time_ns = nl_values_integer(&values, ~(nl_u128)0);
    loop.pass_min_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    loop.pass_max_ns = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    nl_values_end(&values);
    if (!loop.passes || last_node(xml)->loop != NL_NONE)
        return nl_input_refuse(xml->input, "a node may have one <loop>, of at least one pass");
    if (!HAS_ROOM(xml, loops))
        return false;
    last_node(xml)->loop = xml->profile->loops.count;
    NL_APPEND(&xml->profile->loops, loop);
    return !nl_values_failed(xml);
}

static bool start_route(nl_xml_input *xml)
{
    reader *state = xml->state;
    state->route_passes = nl_values_one(xml, "passes", xml->profile->loops.items[last_node(xml)->loop].passes);
    state->first_step = xml->profile->route_names.count;
    return !nl_values_failed(xml);
}

static bool start_step(nl_xml_input *xml)
{
    uint32_t name = read_name(xml);
    NL_APPEND(&xml->profile->route_names, name);
    return name != NL_NONE;
}

static bool end_route(nl_xml_input *xml)
{
    const reader *state = xml->state;
    nl_profile *profile = xml->profile;
    nl_loop_add_route(profile, &profile->loops.items[last_node(xml)->loop], state->route_passes,
                      profile->route_names.count - state->first_step);
    return true;
}

static void free_state(void *state)
{
    NL_EACH (nl_string, text, ((reader *)state)->texts, NL_COUNT(((reader *)state)->texts))
        free(text->items);
}

static const nl_element elements[] = {
    {NULL, "nestlog", start_root, end_root},
    {"nodes", "node", start_node},
    {"node", "rows", start_rows},
    {"node", "amount", start_amount},
    {"node", "loop", start_loop},
    {"loop", "route", start_route, end_route},
    {"route", "step", start_step},
    {"nestlog", "nodes", start_nodes, end_nodes},
    {"nestlog", "run", start_run},
    {"run", "fact", start_fact},
    {"run", "metric", start_metric},
};

const nl_dialect nl_nestlog_dialect = {elements, NL_COUNT(elements), sizeof(reader), free_state, ""};
