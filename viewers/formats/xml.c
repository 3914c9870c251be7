/* The profile of record. docs/nestlog.xsd describes it, and src/readers/nestlog_xml.c reads it. */
#include <math.h>
#include <stdlib.h>

#include "analysis/findings.h"
#include "analysis/summarise.h"
#include "tables/all.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/page.h"

static void write_run(nl_xml *xml, const nl_profile *profile)
{
    nl_xml_start(xml, "run");
    nl_xml_ranks(xml, "ranks", profile, profile->about.ranks);
    nl_xml_ranks(xml, "detail", profile, profile->about.detail_ranks);
    nl_xml_ranks(xml, "missing", profile, profile->about.missing_ranks);
    nl_xml_unknown(xml, profile->about.ranks_unknown ? NL_UNKNOWN_RANKS : 0);
    if (profile->about.started) {
        nl_string_add_date(&xml->value, profile->about.started);
        nl_xml_attribute(xml, "started");
    }
    if (profile->about.elapsed_ns)
        nl_xml_integer_attribute(xml, "elapsed", profile->about.elapsed_ns);
    nl_xml_add_real(xml, profile->about.threshold);
    nl_xml_attribute(xml, "threshold");
    NL_EACH_RUN_TABLE (table)
        (*table)->write(xml, profile);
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

void nl_xml_summary_head(nl_xml *xml, const nl_summary *summary, const nl_string *pool)
{
    for (nl_summary_text text = 0; text < NL_SUMMARY_TEXTS; text++)
        nl_xml_text_attribute(xml, nl_summary_words[text], nl_pool_text(pool, summary->texts[text]));
    if (summary->started) {
        nl_string_add_date(&xml->value, summary->started);
        nl_xml_attribute(xml, "started");
    }
    nl_xml_integer_attribute(xml, "elapsed", summary->elapsed_ns);
    if (!summary->ranks)
        return;
    nl_xml_integer_attribute(xml, "ranks", summary->ranks);
    nl_xml_integer_attribute(xml, "recorded", summary->recorded_ranks);
    nl_xml_integer_attribute(xml, "cores", summary->cores);
}

static void write_summary(nl_xml *xml, const nl_profile *profile, const nl_findings *findings)
{
    nl_string pool = {0};
    nl_summary summary = nl_summarise(profile, findings, &pool);
    nl_xml_start(xml, "summary");
    nl_xml_summary_head(xml, &summary, &pool);
    for (int part = 0; part < NL_PARTS; part++)
        if (!isnan(summary.ns[part]))
            nl_xml_integer_attribute(xml, nl_part_word(part), (nl_u128)fmax(summary.ns[part], 0));
    nl_xml_end(xml);
    xml->failed |= pool.failed;
    free(pool.items);
}

static void write_body(nl_xml *xml, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_findings findings = nl_findings_make(profile);
    write_summary(xml, profile, &findings);
    write_run(xml, profile);
    nl_xml_start(xml, "nodes");
    nl_xml_integer_attribute(xml, "count", profile->nodes.count);
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        nl_xml_node(xml, profile, node);
    nl_xml_end(xml);
    if (!view->omits_page)
        nl_write_page_notes(xml, view, &findings);
    xml->failed |= !nl_findings_free(&findings);
}

bool nl_write_xml(FILE *file, const nl_view *view)
{
    return nl_page_as_xml(file, view, "nestlog", write_body);
}

bool nl_write_html(FILE *file, const nl_view *view)
{
    return nl_page_as_html(file, view, "nestlog", write_body);
}
