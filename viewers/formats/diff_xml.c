/* A comparison as the page reads it. Unlike a profile it is no format of record: it carries its own reader. */
#include <math.h>

#include "io/write_values.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/page.h"
#include "viewers/wording/caveats.h"
#include "viewers/wording/comparison.h"

static const char *const sides[NL_SIDES] = {"old", "new"}, *const estimates[NL_SIDES] = {"old-estimates",
                                                                                         "new-estimates"};

static void write_figures(nl_xml *xml, const nl_view *view, uint32_t node)
{
    for (int side = 0; side < NL_SIDES; side++) {
        const nl_group_path *path = nl_side(view->comparison, side, node);
        if (!path->is_there)
            continue;
        nl_xml_add_real(xml, round(path->of[NL_OF_TIME].median));
        nl_xml_add_real(xml, round(path->of[NL_OF_SELF].median));
        if (!isnan(path->of[NL_OF_CALLS].median))
            nl_xml_add_real(xml, path->of[NL_OF_CALLS].median);
        nl_xml_figures(xml, sides[side]);
        nl_xml_text_attribute(xml, estimates[side], path->has_estimated_calls ? "calls" : "");
    }
}

static void write_notes(nl_xml *xml, const nl_view *view)
{
    const nl_comparison *comparison = view->comparison;
    nl_xml_start(xml, "page");
    nl_page_activities(xml, view->profile);
    nl_string caveats = {0};
    nl_add_caveats(&caveats, view, comparison->study);
    nl_page_lines(xml, "warning", &caveats);
    NL_EACH (const nl_regression, regression, comparison->regressions.items, comparison->regressions.count) {
        nl_string sentence = {0};
        nl_mentions mentions = {0};
        nl_string_add(&sentence, "A regression: ");
        nl_mention subject = {.bytes.first = sentence.count, .node = regression->node};
        nl_add_regressed(&sentence, comparison, regression);
        subject.bytes.count = sentence.count - subject.bytes.first;
        NL_APPEND(&mentions, subject);
        nl_add_regression(&sentence, comparison, regression);
        nl_page_finding(xml, &sentence, &mentions);
    }
    nl_xml_end(xml);
}

static void write_body(nl_xml *xml, const nl_view *view)
{
    for (int side = 0; side < NL_SIDES; side++) {
        nl_xml_start(xml, sides[side]);
        nl_add_side_name(&xml->value, view->comparison, side);
        nl_xml_attribute(xml, "name");
        nl_add_side_summary(&xml->value, view->comparison, side);
        nl_xml_attribute(xml, "summary");
        nl_xml_add_real(xml, nl_side(view->comparison, side, 0)->of[NL_OF_SLOWEST].median);
        nl_xml_figures(xml, "elapsed");
        nl_page_split(xml, &view->comparison->study->groups.items[side].split);
        nl_xml_end(xml);
    }
    nl_page_shape(xml, view, write_figures);
    write_notes(xml, view);
}

bool nl_write_diff_xml(FILE *file, const nl_view *view)
{
    return nl_page_as_xml(file, view, "nestlog-diff", write_body);
}

bool nl_write_diff_html(FILE *file, const nl_view *view)
{
    return nl_page_as_html(file, view, "nestlog-diff", write_body);
}
