/* The profile of record. docs/formats.md describes it, and src/readers/nestlog_xml.c reads it. */
#include "profile/format.h"
#include "profile/path.h"
#include "viewers/page.h"
#include "viewers/text.h"

enum { ROWS_PER_ELEMENT = 256 }; /* keeps an attribute far below the size that parsers refuse */

static void add_integer(nl_xml *xml, nl_u128 value)
{
    if (xml->value.count)
        nl_string_add_char(&xml->value, ' ');
    nl_string_add_integer(&xml->value, value);
}

static void add_real(nl_xml *xml, double value)
{
    if (xml->value.count)
        nl_string_add_char(&xml->value, ' ');
    nl_string_add_real(&xml->value, value);
}

static void write_ranks(nl_xml *xml, const char *name, const nl_profile *profile, nl_span set)
{
    if (!set.count)
        return;
    nl_ranks_format(&xml->value, nl_ranks_of(profile, set));
    nl_xml_figures(xml, name);
}

static void write_run(nl_xml *xml, const nl_profile *profile)
{
    nl_xml_start(xml, "run");
    write_ranks(xml, "ranks", profile, profile->about.ranks);
    write_ranks(xml, "detail", profile, profile->about.detail_ranks);
    write_ranks(xml, "missing", profile, profile->about.missing_ranks);
    nl_xml_text_attribute(xml, "unknown", profile->about.ranks_unknown ? "ranks" : "");
    if (profile->about.started) {
        nl_add_date(&xml->value, profile->about.started);
        nl_xml_attribute(xml, "started");
    }
    add_real(xml, profile->about.threshold);
    nl_xml_attribute(xml, "threshold");
    NL_EACH (const nl_fact, fact, profile->facts.items, profile->facts.count) {
        nl_xml_start(xml, "fact");
        nl_xml_text_attribute(xml, "kind", nl_fact_words[fact->kind]);
        nl_xml_text_attribute(xml, "name", nl_text_of(profile, fact->subject));
        nl_xml_text_attribute(xml, "value", nl_text_of(profile, fact->detail));
        nl_xml_text_attribute(xml, "rest", fact->is_rest ? "true" : "");
        if (fact->count)
            nl_xml_integer_attribute(xml, "count", fact->count);
        write_ranks(xml, "ranks", profile, fact->ranks);
        nl_xml_end(xml);
    }
    NL_EACH (const nl_metric, metric, profile->metrics.items, profile->metrics.count) {
        nl_xml_start(xml, "metric");
        nl_xml_text_attribute(xml, "path", nl_text_of(profile, metric->path));
        nl_xml_text_attribute(xml, "combine", metric->is_gauge ? "max" : "sum");
        nl_xml_text_attribute(xml, "unit", nl_text_of(profile, metric->unit));
        nl_xml_text_attribute(xml, "label", nl_text_of(profile, metric->label));
        nl_xml_text_attribute(xml, "description", nl_text_of(profile, metric->description));
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
}

static void write_name(nl_xml *xml, const nl_profile *profile, uint32_t index)
{
    const nl_name *name = &profile->names.items[index];
    nl_xml_text_attribute(xml, "name", nl_text_of(profile, name->text));
    nl_xml_text_attribute(xml, "kind", name->kind == NL_EVENT ? "" : nl_kind_words[name->kind]);
    nl_xml_text_attribute(xml, "category", nl_text_of(profile, name->category));
}

static bool same_stat(const nl_stat *a, const nl_stat *b)
{
    return a->sum == b->sum && a->min == b->min && a->max == b->max && a->min_rank == b->min_rank &&
           a->max_rank == b->max_rank && a->scatter == b->scatter;
}

static void write_stat(nl_xml *xml, const char *name, const nl_stat *stat)
{
    add_integer(xml, stat->sum);
    add_integer(xml, stat->min);
    add_integer(xml, (uint32_t)stat->min_rank);
    add_integer(xml, stat->max);
    add_integer(xml, (uint32_t)stat->max_rank);
    add_real(xml, stat->scatter);
    nl_xml_figures(xml, name);
}

static void write_figures(nl_xml *xml, const nl_node *node)
{
    const nl_stat *time = &node->over_ranks[NL_TIME];
    for (int i = 0; i < NL_QUANTITIES; i++)
        if (!nl_format_stats[i].is_optional || !same_stat(&node->over_ranks[i], time))
            write_stat(xml, nl_format_stats[i].attribute, &node->over_ranks[i]);
    add_integer(xml, node->call_min_ns);
    add_integer(xml, node->call_max_ns);
    add_real(xml, node->call_scatter);
    nl_xml_figures(xml, "per-call");
    if (node->most_threads != 1 || node->thread_count != node->rank_count) {
        add_integer(xml, node->most_threads);
        add_integer(xml, node->thread_count);
        nl_xml_figures(xml, "threads");
    }
    if (!same_stat(&node->over_threads, time))
        write_stat(xml, "per-thread", &node->over_threads);
    for (int flag = 0; node->unknown && flag < NL_UNKNOWN_FLAGS; flag++)
        if (node->unknown >> flag & 1)
            nl_string_format(&xml->value, "%s%s", xml->value.count ? " " : "", nl_unknown_words[flag]);
    if (node->unknown)
        nl_xml_attribute(xml, "unknown");
}

static void write_amount(nl_xml *xml, const nl_amount *amount)
{
    const nl_real_stat *stat = &amount->over_ranks;
    nl_xml_start(xml, "amount");
    nl_xml_integer_attribute(xml, "metric", amount->metric);
    const double values[] = {stat->sum, stat->min, stat->min_rank, stat->max, stat->max_rank, stat->scatter};
    for (size_t i = 0; i < NL_COUNT(values); i++)
        add_real(xml, values[i]);
    nl_xml_figures(xml, "values");
    nl_xml_end(xml);
}

static void write_loop(nl_xml *xml, const nl_profile *profile, const nl_loop *loop)
{
    nl_xml_start(xml, "loop");
    nl_xml_integer_attribute(xml, "passes", loop->passes);
    nl_xml_integer_attribute(xml, "most-passes", loop->most_passes);
    add_integer(xml, loop->time_ns);
    add_integer(xml, loop->pass_min_ns);
    add_integer(xml, loop->pass_max_ns);
    nl_xml_figures(xml, "per-pass");
    NL_EACH_IN (nl_route, route, profile->routes, loop->routes) {
        nl_xml_start(xml, "route");
        nl_xml_integer_attribute(xml, "passes", route->passes);
        NL_EACH_IN (uint32_t, step, profile->route_names, route->children) {
            nl_xml_start(xml, "step");
            write_name(xml, profile, *step);
            nl_xml_end(xml);
        }
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
}

static void write_rows(nl_xml *xml, const nl_profile *profile, nl_span rows)
{
    nl_xml_start(xml, "rows");
    NL_EACH_IN (nl_row, row, profile->rows, rows) {
        if (xml->value.count)
            nl_string_add_char(&xml->value, ';');
        const uint64_t figures[] = {(uint32_t)row->rank, row->thread, row->calls, row->time_ns, row->self_ns};
        for (size_t i = 0; i < NL_COUNT(figures); i++)
            add_integer(xml, figures[i]);
        NL_EACH_IN (nl_value, value, profile->values, row->values) {
            add_integer(xml, value->metric);
            add_real(xml, value->amount);
        }
    }
    nl_xml_figures(xml, "values");
    nl_xml_end(xml);
}

static void write_node(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    nl_xml_start(xml, "node");
    nl_xml_integer_attribute(xml, "depth", node->depth);
    write_name(xml, profile, node->name);
    nl_path_add_hash(&xml->value, node->hash);
    nl_xml_figures(xml, "hash");
    if (node->rank_count != profile->about.rank_count)
        write_ranks(xml, "ranks", profile, node->ranks);
    write_ranks(xml, "open", profile, node->open_ranks);
    if (node->position.ranks.count) {
        write_ranks(xml, "stopped", profile, node->position.ranks);
        add_integer(xml, node->position.least_ns);
        add_integer(xml, node->position.most_ns);
        nl_xml_attribute(xml, "stopped-for");
    }
    write_figures(xml, node);
    NL_EACH_IN (nl_amount, amount, profile->amounts, node->amounts)
        write_amount(xml, amount);
    if (node->loop != NL_NONE)
        write_loop(xml, profile, &profile->loops.items[node->loop]);
    for (uint32_t done = 0; done < node->rows.count; done += ROWS_PER_ELEMENT)
        write_rows(xml, profile, (nl_span){node->rows.first + done, NL_MIN(node->rows.count - done, ROWS_PER_ELEMENT)});
    nl_xml_end(xml);
}

static void write_body(nl_xml *xml, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    write_run(xml, profile);
    nl_xml_start(xml, "nodes");
    nl_xml_integer_attribute(xml, "count", profile->nodes.count);
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        write_node(xml, profile, node);
    nl_xml_end(xml);
    nl_write_page_notes(xml, profile);
}

bool nl_write_xml(FILE *file, const nl_view *view)
{
    return nl_page_as_xml(file, view, "nestlog", write_body);
}

bool nl_write_html(FILE *file, const nl_view *view)
{
    return nl_page_as_html(file, view, "nestlog", write_body);
}
