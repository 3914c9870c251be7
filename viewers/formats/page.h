/* The report page, around a document of ours. */
#pragma once

#include "analysis/efficiency.h"
#include "io/xml_writer.h"
#include "profile/summary.h"
#include "viewers/options/view.h"
#include "viewers/wording/activities.h"
#include "viewers/wording/sentence.h"

/* Writes the children of the document's root element. */
typedef void nl_write_body(nl_xml *xml, const nl_view *view);

/* XML that turns itself into the page when a browser opens it. */
bool nl_page_as_xml(FILE *file, const nl_view *view, const char *root, nl_write_body *body);

/* HTML that holds the same XML as data. */
bool nl_page_as_html(FILE *file, const nl_view *view, const char *root, nl_write_body *body);

/* The <page> element: what the page shows in the same words as the command. No part of the format: readers skip it. */
void nl_write_page_notes(nl_xml *xml, const nl_view *view, const nl_findings *findings);

/* A tree that the page can show. The findings are always those of the whole one. */
typedef struct {
    const nl_profile *whole, *shown;
    const uint32_t *shown_index; /* for each node of the whole tree; NULL if that is the one shown */
} nl_page_tree;

/* The parts of that element. The first comes before any other, since it also writes attributes. */
void nl_page_notes_of(nl_xml *xml, const nl_page_tree *tree, const nl_findings *findings);
void nl_page_hot_lines(nl_xml *xml, const nl_profile *profile);
void nl_page_memory(nl_xml *xml, const nl_profile *profile);
void nl_page_sources(nl_xml *xml, const nl_view *view);
void nl_page_own_code(nl_xml *xml, const nl_profile *whole, const nl_findings *findings);

/* The attributes of a <summary>, less its parts. */
void nl_xml_summary_head(nl_xml *xml, const nl_summary *summary, const nl_string *pool);

/* A <node> of a profile, with all its tables. */
void nl_xml_node(nl_xml *xml, const nl_profile *profile, const nl_node *node);

/* An element for each line; and a <finding> whose mentions are links. These free what they are given. */
void nl_page_lines(nl_xml *xml, const char *element, nl_string *lines);
void nl_page_finding(nl_xml *xml, nl_string *sentence, nl_mentions *mentions);

/* Attributes, which are left out if they are unknown. */
void nl_page_fraction(nl_xml *xml, const char *name, double value);
void nl_page_efficiency(nl_xml *xml, const nl_efficiency *efficiency);

/* An <activity> for each name that is not compute, with its words for a legend and for a tag beside the name. */
void nl_page_activities(nl_xml *xml, const nl_profile *profile);

/* A part of the bar that says where the time went; and all parts for a group of runs. */
void nl_page_share(nl_xml *xml, nl_share share);
void nl_page_split(nl_xml *xml, const nl_split *split);

/* The <nodes> of several runs. */
void nl_page_shape(nl_xml *xml, const nl_view *view, void (*write_figures)(nl_xml *, const nl_view *, uint32_t node));
