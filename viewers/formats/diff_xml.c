/* A comparison as the page reads it. Unlike a profile it is no format of record: it carries its own reader. */
#include <math.h>

#include "base/text.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/page.h"
#include "viewers/words/run.h"

static const char *const sides[] = {"old", "new"}, *const estimates[] = {"old-estimates", "new-estimates"};

static void write_side(nl_xml *xml, const char *side, const nl_profile *profile, uint32_t index)
{
    const nl_node *node = &profile->nodes.items[index];
    if (!node->rank_count)
        return;
    nl_string_add_integer(&xml->value,
                          nl_rounded_mean(node->over_ranks[NL_THREAD_TIME].sum, profile->about.rank_count));
    nl_string_add_char(&xml->value, ' ');
    nl_string_add_integer(&xml->value, nl_rounded_mean(nl_node_thread_self(profile, index), profile->about.rank_count));
    double calls = nl_node_mean(profile, node, NL_CALLS);
    if (!isnan(calls)) {
        nl_string_add_char(&xml->value, ' ');
        nl_string_add_real(&xml->value, calls);
    }
    nl_xml_attribute(xml, side);
}

static void write_body(nl_xml *xml, const nl_view *view)
{
    const nl_profile *runs[] = {view->baseline, view->profile}, *shape = view->profile;
    for (int run = 0; run < 2; run++) {
        nl_xml_start(xml, sides[run]);
        nl_text_clean(&xml->value, view->run_names[run]);
        nl_xml_attribute(xml, "name");
        nl_add_run(&xml->value, runs[run]);
        nl_xml_attribute(xml, "summary");
        nl_string_add_real(&xml->value, nl_profile_run_ns(runs[run]));
        nl_xml_attribute(xml, "elapsed");
        nl_xml_end(xml);
    }
    nl_xml_start(xml, "nodes");
    nl_xml_integer_attribute(xml, "count", shape->nodes.count);
    for (uint32_t i = 0; i < shape->nodes.count; i++) {
        const nl_node *node = &shape->nodes.items[i];
        nl_kind kind = nl_node_kind(shape, node);
        nl_xml_start(xml, "node");
        nl_xml_integer_attribute(xml, "depth", node->depth);
        nl_xml_text_attribute(xml, "name", nl_node_name(shape, node));
        nl_xml_text_attribute(xml, "kind", kind == NL_EVENT ? "" : nl_kind_words[kind]);
        nl_path_add_hash(&xml->value, node->hash);
        nl_xml_attribute(xml, "hash");
        for (int run = 0; run < 2; run++)
            write_side(xml, sides[run], runs[run], i);
        for (int run = 0; run < 2; run++)
            if (runs[run]->nodes.items[i].unknown & NL_UNKNOWN_EXACT_CALLS)
                nl_xml_text_attribute(xml, estimates[run], "calls");
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
    nl_write_diff_notes(xml, runs[0], runs[1]);
}

bool nl_write_diff_xml(FILE *file, const nl_view *view)
{
    return nl_page_as_xml(file, view, "nestlog-diff", write_body);
}

bool nl_write_diff_html(FILE *file, const nl_view *view)
{
    return nl_page_as_html(file, view, "nestlog-diff", write_body);
}
