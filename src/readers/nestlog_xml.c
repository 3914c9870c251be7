/* Our own XML, as viewers/formats/xml.c writes it. It checks all that the rest of the code takes for granted in a
 * profile. */
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "io/format.h"
#include "readers/formats.h"
#include "readers/migrate.h"
#include "tables/all.h"
#include "tables/later_words.h"
#include "tables/metadata.h"

typedef struct {
    uint32_t announced_nodes;
    bool lacks_activities;
} reader;

static bool start_root(nl_xml_input *xml)
{
    nl_values version = nl_values_of(xml, "version");
    const char *text = version.at + strspn(version.at, " "), *rest = text;
    nl_u128 major, minor;
    if (!nl_text_scan_integer(&rest, &major) || !major)
        nl_values_refuse(&version);
    else if (major > NL_FORMAT_MAJOR)
        nl_input_refuse(xml->input, "its format is version %.20s, and this nestlog reads %d.x; use a newer nestlog",
                        text, NL_FORMAT_MAJOR);
    else if (*rest++ == '.' && nl_text_scan_integer(&rest, &minor))
        ((reader *)xml->state)->lacks_activities = minor < 2;
    return !nl_values_failed(xml);
}

static bool end_root(nl_xml_input *xml)
{
    if (!xml->profile->nodes.count)
        return nl_input_refuse(xml->input, "the profile has no <node>");
    if (((reader *)xml->state)->lacks_activities)
        nl_migrate_to_activities(xml->profile);
    return true;
}

/* 0 if there is none. */
static int64_t read_start(nl_xml_input *xml)
{
    nl_values values = nl_values_if_any(xml, "started");
    struct tm parts = {0};
    if (values.at && !strptime(values.at, "%Y-%m-%dT%H:%M:%SZ", &parts))
        nl_values_refuse(&values);
    return values.at ? timegm(&parts) : 0;
}

static uint32_t read_count(nl_xml_input *xml, const char *name)
{
    return nl_values_if_any(xml, name).at ? (uint32_t)nl_values_one(xml, name, UINT32_MAX) : 0;
}

/* It follows from the rest of the file, so only a survey looks at it. */
static bool start_summary(nl_xml_input *xml)
{
    nl_summary_request *request = xml->input->options.summary;
    if (!request)
        return true;
    nl_summary summary = {.started = read_start(xml)};
    summary.elapsed_ns = (uint64_t)nl_values_one(xml, "elapsed", UINT64_MAX);
    summary.ranks = read_count(xml, "ranks");
    summary.recorded_ranks = read_count(xml, "recorded");
    summary.cores = read_count(xml, "cores");
    for (int part = 0; part < NL_PARTS; part++) {
        const char *name = nl_part_word(part);
        summary.ns[part] = nl_values_if_any(xml, name).at ? (double)nl_values_one(xml, name, UINT64_MAX) : NAN;
    }
    for (nl_summary_text text = 0; text < NL_SUMMARY_TEXTS; text++) {
        const char *value = nl_values_text(xml, nl_summary_words[text], 0);
        if (strlen(value) > NL_MAX_NAME_BYTES)
            return nl_input_refuse(xml->input, "a name is longer than the limit of %d KiB", NL_MAX_NAME_BYTES >> 10);
        summary.texts[text] = nl_pool_add(request->pool, value);
    }
    request->summary = summary;
    return request->is_met = !nl_values_failed(xml);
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
    about->ranks_unknown = nl_values_unknown(xml) & NL_UNKNOWN_RANKS;
    if (nl_values_if_any(xml, "elapsed").at)
        about->elapsed_ns = (uint64_t)nl_values_one(xml, "elapsed", UINT64_MAX);
    nl_values values = nl_values_of(xml, "threshold");
    if (!nl_text_to_percent(values.at, 100, &about->threshold))
        nl_values_refuse(&values);
    about->started = read_start(xml);
    return !nl_values_failed(xml);
}

static bool start_metric(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    const char *path = nl_values_text(xml, "path", 0);
    nl_text previous = profile->metrics.count ? profile->metrics.items[profile->metrics.count - 1].path : 0;
    if (strcmp(nl_text_of(profile, previous), path) >= 0)
        return nl_input_refuse(xml->input, "the metric \"%.80s\" is out of order", path);
    const char *combine = nl_values_of(xml, "combine").at;
    bool is_gauge = strcmp(combine, "sum") != 0;
    if (is_gauge && strcmp(combine, "max") != 0) /* each rank's amount holds by any rule, and their sum may not */
        nl_warn_of_later_word(xml->profile, "combine", combine,
                              "shows the largest amount of any rank for such a metric");
    nl_profile_add_metric(profile, is_gauge, path, nl_values_text(xml, "unit", 1), nl_values_text(xml, "label", 2),
                          nl_values_text(xml, "description", 3));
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

static bool add_node(nl_xml_input *xml)
{
    const nl_profile *profile = xml->profile;
    uint32_t count = profile->nodes.count, parent = count - 1;
    uint32_t depth = (uint32_t)nl_values_one(xml, "depth", UINT32_MAX);
    if (count ? depth == 0 || depth > nl_values_node(xml)->depth + 1 : depth != 0)
        return nl_input_refuse(xml->input, "a node at depth %u cannot come here", depth);
    while (count && profile->nodes.items[parent].depth >= depth)
        parent = profile->nodes.items[parent].parent;
    if (count && nl_node_kind(profile, &profile->nodes.items[parent]) == NL_OTHER)
        return nl_input_refuse(xml->input, "a node of the kind \"other\" has a child");
    uint32_t index = nl_input_node(xml->input, count ? parent : NL_NONE, nl_values_name(xml));
    return index == count || nl_input_refuse(xml->input, "the same path comes twice");
}

static bool start_node(nl_xml_input *xml)
{
    if (!add_node(xml))
        return false;
    NL_EACH_NODE_TABLE (table) {
        const nl_element *attributes = nl_element_find((*table)->elements, "nodes", "node");
        if (attributes && !attributes->start(xml))
            return false;
    }
    return true;
}

static const nl_element elements[] = {
    {.parent = "nodes", .name = "node", .start = start_node},
    {.parent = "nestlog", .name = "nodes", .start = start_nodes, .end = end_nodes},
    {.parent = "nestlog", .name = "run", .start = start_run},
    {.parent = "nestlog", .name = "summary", .start = start_summary},
    {.parent = "run", .name = "metric", .start = start_metric},
    {0},
};

static const nl_element *find(const char *parent, const char *name)
{
    const nl_element *found = nl_element_find(elements, parent, name);
    NL_EACH_NODE_TABLE (table)
        found = found ? found : nl_element_find((*table)->elements, parent, name);
    NL_EACH_RUN_TABLE (table)
        found = found ? found : nl_element_find((*table)->elements, parent, name);
    return found;
}

const nl_dialect nl_nestlog_dialect = {.root = {.name = "nestlog", .start = start_root, .end = end_root},
                                       .find = find,
                                       .state_bytes = sizeof(reader),
                                       .malformed_hint = ""};
