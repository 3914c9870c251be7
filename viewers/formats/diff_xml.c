/* A comparison as the page reads it. Unlike a profile it is no format of record: it carries its own reader. */
#include <math.h>

#include "io/write_values.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/page.h"
#include "viewers/wording/caveats.h"
#include "viewers/wording/comparison.h"

/* The names of each side's element and attributes. */
static const struct {
    const char *figures, *amounts, *ranges, *estimates;
} sides[NL_SIDES] = {
    [NL_OLD] = {.figures = "old", .amounts = "old-amounts", .ranges = "old-ranges", .estimates = "old-estimates"},
    [NL_NEW] = {.figures = "new", .amounts = "new-amounts", .ranges = "new-ranges", .estimates = "new-estimates"}};

static void add_figure(nl_xml *xml, const nl_comparison *comparison, double value)
{
    nl_xml_add_real(xml, comparison->study->metric ? value : round(value));
}

/* A side that never entered the path has no attribute, and one that hides it has nan for each figure. */
static void write_side(nl_xml *xml, const nl_comparison *comparison, int side, uint32_t node)
{
    const nl_group_path *path = nl_side(comparison, side, node);
    if (!path->is_there && !path->is_hidden)
        return;
    nl_xml_add_real(xml, round(path->of[NL_OF_TIME].median));
    nl_xml_add_real(xml, round(path->of[NL_OF_SELF].median));
    nl_xml_add_real(xml, path->of[NL_OF_CALLS].median);
    nl_xml_figures(xml, sides[side].figures);
    nl_xml_text_attribute(xml, sides[side].estimates, path->has_estimated_calls ? "calls" : "");
    const nl_repeated compared[] = {path->of[comparison->whole], path->of[comparison->self]};
    if (comparison->study->metric) {
        NL_EACH (const nl_repeated, figure, compared, NL_COUNT(compared))
            nl_xml_add_real(xml, figure->median);
        nl_xml_figures(xml, sides[side].amounts);
    }
    if (comparison->study->groups.items[side].runs.count > 1) {
        NL_EACH (const nl_repeated, figure, compared, NL_COUNT(compared)) {
            nl_xml_next_group(xml);
            add_figure(xml, comparison, figure->least);
            add_figure(xml, comparison, figure->most);
        }
        nl_xml_figures(xml, sides[side].ranges);
    }
}

static void write_figures(nl_xml *xml, const nl_view *view, uint32_t node)
{
    for (int side = 0; side < NL_SIDES; side++)
        write_side(xml, view->comparison, side, node);
    nl_xml_text_attribute(xml, "obscured", nl_is_obscured(view->comparison, node) ? "true" : "");
}

static void write_metric(nl_xml *xml, const nl_comparison *comparison)
{
    const nl_profile *owner;
    nl_xml_start(xml, "metric");
    nl_xml_text_attribute(xml, "path", comparison->study->metric);
    nl_xml_text_attribute(xml, "unit", nl_figure_unit(comparison, comparison->whole));
    nl_xml_text_attribute(xml, "kind",
                          comparison->adds_up                          ? "counter"
                          : nl_study_metric(comparison->study, &owner) ? "gauge"
                                                                       : "calls");
    nl_xml_end(xml);
}

static void write_notes(nl_xml *xml, const nl_view *view)
{
    const nl_comparison *comparison = view->comparison;
    nl_xml_start(xml, "page");
    nl_page_activities(xml, view->profile);
    nl_string caveats = {0};
    nl_add_caveats(&caveats, view, comparison->study, NL_ON_PAGE);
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
        nl_xml_start(xml, sides[side].figures);
        nl_add_side_name(&xml->value, view->comparison, side);
        nl_xml_attribute(xml, "name");
        nl_add_side_summary(&xml->value, view->comparison, side);
        nl_xml_attribute(xml, "summary");
        nl_xml_add_real(xml, nl_side(view->comparison, side, 0)->of[NL_OF_SLOWEST].median);
        nl_xml_figures(xml, "elapsed");
        nl_page_split(xml, &view->comparison->study->groups.items[side].split);
        nl_xml_end(xml);
    }
    if (view->comparison->study->metric)
        write_metric(xml, view->comparison);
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
