/* What PETSc's nested log writes, for its style sheet and its scripts. docs/formats.md says where we differ. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "io/xml_writer.h"
#include "profile/query.h"
#include "tables/amounts.h"
#include "tables/metadata.h"
#include "transform/prune.h"
#include "viewers/formats/formats.h"
#include "viewers/options/order.h"

enum { MOST_LEVELS = 126 }; /* the root's among them: xsltproc refuses more */
#define MIB 1048576.0

static const struct {
    const char *element, *metrics[3];
    double unit;
} rates[] = {
    {.element = "mflops", .metrics = {"flops"}, .unit = 1e6},
    {.element = "mbps", .metrics = {"mpi/bytes_sent", "mpi/bytes_received", "mpi/bytes"}, .unit = MIB},
    {.element = "nreductsps", .metrics = {"mpi/reductions"}, .unit = 1},
};

typedef struct {
    nl_xml xml;
    const nl_profile *profile;
    double run_ns;
    uint32_t metrics[NL_COUNT(rates)][3];
} writer;

static void start_labelled(nl_xml *xml, const char *element, const char *label)
{
    nl_xml_start(xml, element);
    nl_xml_text_attribute(xml, "desc", label);
}

static void end_with_value(nl_xml *xml)
{
    nl_xml_content(xml);
    nl_xml_end(xml);
}

/* PETSc's scripts do not read exponents. */
static void write_number(nl_xml *xml, const char *element, const char *label, double value)
{
    start_labelled(xml, element, label);
    nl_string_format(&xml->value, "%.9f", value);
    while (xml->value.count && xml->value.items[xml->value.count - 1] == '0')
        nl_string_cut(&xml->value, xml->value.count - 1);
    if (xml->value.count && xml->value.items[xml->value.count - 1] == '.')
        nl_string_cut(&xml->value, xml->value.count - 1);
    end_with_value(xml);
}

static void write_metadata(writer *out, const char *element, const char *label, nl_metadata_kind kind)
{
    const nl_metadata *entry =
        nl_metadata_find(out->profile, kind, nl_ranks_at(nl_ranks_of(out->profile, out->profile->about.ranks), 0));
    start_labelled(&out->xml, element, label);
    nl_text_clean(&out->xml.value, entry ? nl_text_of(out->profile, entry->subject) : "");
    end_with_value(&out->xml);
}

static void write_run(writer *out)
{
    nl_xml *xml = &out->xml;
    start_labelled(xml, "runspecification", "Run Specification");
    write_metadata(out, "executable", "Executable", NL_META_PROGRAM);
    write_metadata(out, "hostname", "Host", NL_META_HOST);
    if (!out->profile->about.ranks_unknown)
        write_number(xml, "nprocesses", "Number of processes", out->profile->about.rank_count);
    if (out->profile->about.started) {
        start_labelled(xml, "date", "Started at");
        nl_string_add_date(&xml->value, out->profile->about.started);
        end_with_value(xml);
    }
    nl_xml_end(xml);
}

static void write_global(nl_xml *xml, const char *element, const char *label, nl_spread spread, double unit)
{
    start_labelled(xml, element, label);
    if (!isnan(spread.max)) {
        write_number(xml, "max", "", spread.max / unit);
        write_number(xml, "maxrank", "rank at which max was found", spread.max_rank);
        write_number(xml, "ratio", "", spread.min > 0 ? spread.max / spread.min : 0);
    }
    write_number(xml, "average", "", spread.mean / unit);
    if (strcmp(element, "time") != 0)
        write_number(xml, "total", "", spread.sum / unit);
    nl_xml_end(xml);
}

static void write_globals(writer *out)
{
    static const struct {
        const char *element, *label, *metric;
        double unit;
    } rows[] = {
        {.element = "mflop", .label = "MFlop", .metric = "flops", .unit = 1e6},
        {.element = "messagetransfers", .label = "MPI Message Transfers", .metric = "mpi/messages_sent", .unit = 1},
        {.element = "messagevolume", .label = "MPI Message Volume (MiB)", .metric = "mpi/bytes_sent", .unit = MIB},
        {.element = "reductions", .label = "MPI Reductions", .metric = "mpi/reductions", .unit = 1}};
    const nl_profile *profile = out->profile;
    start_labelled(&out->xml, "globalperformance", "Global performance");
    write_global(&out->xml, "time", "Time (sec)", nl_node_spread(profile, profile->nodes.items, NL_TIME), 1e9);
    for (size_t i = 0; i < NL_COUNT(rows); i++) {
        uint32_t metric = nl_profile_find_metric(profile, rows[i].metric);
        if (metric != NL_NONE && nl_node_metric(profile, profile->nodes.items, metric) > 0)
            write_global(&out->xml, rows[i].element, rows[i].label,
                         nl_node_metric_spread(profile, profile->nodes.items, metric), rows[i].unit);
    }
    nl_xml_end(&out->xml);
}

static void write_mean(nl_xml *xml, const char *element, double value)
{
    nl_xml_start(xml, element);
    write_number(xml, "value", "", value);
    nl_xml_end(xml);
}

static void write_time(writer *out, nl_spread time)
{
    nl_xml *xml = &out->xml;
    double percent = 100 / out->run_ns;
    if (!(time.max > 1.02 * time.min)) {
        write_mean(xml, "time", time.mean * percent);
        return;
    }
    nl_xml_start(xml, "time");
    write_number(xml, "avgvalue", "", time.mean * percent);
    write_number(xml, "minvalue", "", time.min * percent);
    write_number(xml, "maxvalue", "", time.max * percent);
    write_number(xml, "minloc", "", time.min_rank);
    write_number(xml, "maxloc", "", time.max_rank);
    nl_xml_end(xml);
}

static void write_rates(writer *out, uint32_t index, bool is_self)
{
    const nl_profile *profile = out->profile;
    const nl_node *node = &profile->nodes.items[index];
    double seconds = (double)node->over_ranks[is_self ? NL_SELF : NL_TIME].sum / 1e9;
    for (size_t i = 0; seconds > 0 && i < NL_COUNT(rates); i++) {
        double amount = 0;
        NL_EACH (const uint32_t, metric, out->metrics[i], NL_COUNT(out->metrics[i]))
            if (*metric != NL_NONE)
                amount +=
                    is_self ? nl_node_metric_self(profile, index, *metric) : nl_node_metric(profile, node, *metric);
        double rate = amount / rates[i].unit / seconds;
        if (rate >= 0.01 && isfinite(rate))
            write_mean(&out->xml, rates[i].element, rate);
    }
}

/* PETSc's tools know its own rows by their names alone. */
static void write_name(nl_xml *xml, nl_kind kind, const char *name)
{
    const char *ending = name + strlen(name) - NL_MIN(strlen(name), strlen("other-timed"));
    nl_xml_text_attribute(xml, "kind", kind == NL_STAGE ? "stage" : "");
    nl_xml_start(xml, "name");
    nl_text_escape(&xml->value, name, "");
    if (kind != NL_OTHER && (!strcmp(name, "self") || !strcmp(name, "other") || !strcmp(ending, "other-timed")))
        nl_string_format(&xml->value, " (%s)", nl_kind_words[kind]);
    end_with_value(xml);
}

static void start_event(writer *out, uint32_t index)
{
    const nl_profile *profile = out->profile;
    const nl_node *node = &profile->nodes.items[index];
    nl_xml_start(&out->xml, "event");
    write_name(&out->xml, nl_node_kind(profile, node), nl_node_name(profile, node));
    write_time(out, nl_node_spread(profile, node, NL_TIME));
    double calls =
        nl_node_mean(profile, node, NL_CALLS) / nl_node_mean(profile, &profile->nodes.items[node->parent], NL_CALLS);
    if (isfinite(calls) && calls != 1)
        write_mean(&out->xml, "ncalls", calls);
    write_rates(out, index, false);
    if (node->descendants)
        nl_xml_start(&out->xml, "events");
}

static void write_self(writer *out, uint32_t index)
{
    nl_xml_start(&out->xml, "event");
    write_name(&out->xml, NL_OTHER, "self");
    write_time(out, nl_node_spread(out->profile, &out->profile->nodes.items[index], NL_SELF));
    write_rates(out, index, true);
    nl_xml_end(&out->xml);
}

/* Ends the open events, from `innermost` up to `parent`. */
static void end_events(writer *out, uint32_t innermost, uint32_t parent)
{
    for (; innermost != parent; innermost = out->profile->nodes.items[innermost].parent) {
        if (out->profile->nodes.items[innermost].descendants) {
            write_self(out, innermost);
            nl_xml_end(&out->xml);
        }
        nl_xml_end(&out->xml);
    }
}

static bool write_report(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    writer out = {.profile = profile, .run_ns = fmax(nl_profile_run_ns(profile), 1)};
    for (size_t i = 0; i < NL_COUNT(rates); i++)
        for (size_t j = 0; j < NL_COUNT(rates[i].metrics); j++)
            out.metrics[i][j] = rates[i].metrics[j] ? nl_profile_find_metric(profile, rates[i].metrics[j]) : NL_NONE;
    uint32_t *order = nl_tree_order(view);
    if (!order)
        return false;
    nl_xml_open(&out.xml, file);
    nl_xml_instruction(&out.xml, "xml-stylesheet", "type=\"text/xsl\" href=\"performance_xml2html.xsl\"");
    nl_xml_start(&out.xml, "root");
    nl_xml_start(&out.xml, "petscroot");
    write_run(&out);
    write_globals(&out);
    start_labelled(&out.xml, "timertree", "Timings tree");
    write_number(&out.xml, "totaltime", "", out.run_ns / 1e9);
    write_number(&out.xml, "timethreshold", "", profile->about.threshold);
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        end_events(&out, order[i - 1], profile->nodes.items[order[i]].parent);
        start_event(&out, order[i]);
    }
    end_events(&out, order[profile->nodes.count - 1], 0);
    write_self(&out, 0);
    free(order);
    return nl_xml_close(&out.xml);
}

bool nl_write_petsc_xml(FILE *file, const nl_view *view)
{
    nl_view shown = *view;
    nl_selection selection = {.levels = MOST_LEVELS,
                              .threshold_ns = nl_threshold_ns(view->profile, view->profile->about.threshold)};
    nl_profile *pruned = nl_prune(view->profile, selection);
    bool done = (shown.profile = pruned) && write_report(file, &shown);
    nestlog_profile_free(pruned);
    return done;
}
