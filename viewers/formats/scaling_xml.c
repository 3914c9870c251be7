/* A scaling study as the page reads it. Like a comparison, it is no format of record. */
#include <math.h>

#include "io/write_values.h"
#include "profile/query.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/page.h"
#include "viewers/wording/caveats.h"
#include "viewers/wording/scaling.h"

static void add_loss(nl_xml *xml, const nl_attribution *loss)
{
    for (int cause = 0; cause < NL_CAUSES; cause++)
        nl_xml_add_real(xml, round(loss->ns[cause]));
}

/* A group for each size: the median, least and most time, and the loss by cause. What is unknown is nan. */
static void write_figures(nl_xml *xml, const nl_view *view, uint32_t node)
{
    NL_EACH (const nl_scale, scale, view->scaling->scales.items, view->scaling->scales.count) {
        nl_repeated time = nl_cost_at(scale, node);
        nl_xml_next_group(xml);
        nl_xml_add_real(xml, round(time.median));
        nl_xml_add_real(xml, round(time.least));
        nl_xml_add_real(xml, round(time.most));
        add_loss(xml, &scale->losses[node]);
    }
    nl_xml_figures(xml, "sizes");
    nl_xml_text_attribute(xml, "unlike", view->scaling->study->is_unlike[node] ? "true" : "");
}

static void write_culprit(nl_xml *xml, const nl_culprit *culprit)
{
    nl_xml_start(xml, "culprit");
    nl_xml_integer_attribute(xml, "node", culprit->node);
    nl_xml_text_attribute(xml, "rest", culprit->is_rest ? "true" : "");
    add_loss(xml, &culprit->loss);
    nl_xml_figures(xml, "loss");
    nl_xml_end(xml);
}

static void write_size(nl_xml *xml, const nl_scaling *scaling, const nl_scale *scale)
{
    nl_xml_start(xml, "size");
    nl_add_scale(&xml->value, scaling, scale);
    nl_xml_attribute(xml, "label");
    nl_xml_integer_attribute(xml, "ranks", scale->ranks);
    nl_xml_integer_attribute(xml, "threads", scale->threads);
    nl_xml_integer_attribute(xml, "runs", scale->group->runs.count);
    nl_page_fraction(xml, "ideal", scale->ideal);
    nl_page_fraction(xml, "work", scale->work_efficiency);
    nl_page_efficiency(xml, &scale->efficiency);
    if (!scaling->study->metric)
        nl_page_split(xml, &scale->group->split);
    NL_EACH (const nl_culprit, culprit, scale->culprits.items, scale->culprits.count)
        write_culprit(xml, culprit);
    nl_xml_end(xml);
}

static void write_notes(nl_xml *xml, const nl_view *view)
{
    nl_xml_start(xml, "page");
    nl_page_activities(xml, view->profile);
    nl_string caveats = {0};
    nl_add_caveats(&caveats, view, view->scaling->study, NL_ON_PAGE);
    nl_page_lines(xml, "warning", &caveats);
    for (uint32_t i = 0; i < nl_scaling_finding_count(view->scaling); i++) {
        nl_string sentence = {0};
        nl_mentions mentions = {0};
        nl_add_scaling_finding(&sentence, &mentions, view->scaling, i);
        nl_page_finding(xml, &sentence, &mentions);
    }
    nl_xml_end(xml);
}

static void write_body(nl_xml *xml, const nl_view *view)
{
    const nl_scaling *scaling = view->scaling;
    nl_xml_start(xml, "study");
    nl_add_scaling_title(&xml->value, scaling);
    nl_xml_attribute(xml, "title");
    nl_xml_text_attribute(xml, "key", nl_losses_key(scaling));
    nl_xml_text_attribute(xml, "metric", scaling->study->metric ? scaling->study->metric : "");
    nl_xml_text_attribute(xml, "unit", nl_unit_of_cost(scaling));
    nl_xml_text_attribute(xml, "split", scaling->is_split ? "true" : "");
    nl_xml_text_attribute(xml, "scales", nl_says_how_it_scales(scaling) ? "true" : "");
    nl_xml_text_attribute(xml, "subtree", nl_profile_is_whole_run(view->profile) ? "" : "true");
    NL_EACH (const nl_scale, scale, scaling->scales.items, scaling->scales.count)
        write_size(xml, scaling, scale);
    nl_xml_end(xml);
    nl_page_shape(xml, view, write_figures);
    write_notes(xml, view);
}

bool nl_write_scaling_xml(FILE *file, const nl_view *view)
{
    return nl_page_as_xml(file, view, "nestlog-scaling", write_body);
}

bool nl_write_scaling_html(FILE *file, const nl_view *view)
{
    return nl_page_as_html(file, view, "nestlog-scaling", write_body);
}
