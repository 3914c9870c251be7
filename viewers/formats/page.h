/* The report page, around a document of ours. */
#ifndef NL_PAGE_H
#define NL_PAGE_H

#include "syntax/xml_writer.h"
#include "viewers/view/view.h"

/* Writes the children of the document's root element. */
typedef void nl_write_body(nl_xml *xml, const nl_view *view);

/* XML that turns itself into the page when a browser opens it. */
bool nl_page_as_xml(FILE *file, const nl_view *view, const char *root, nl_write_body *body);

/* HTML that holds the same XML as data. */
bool nl_page_as_html(FILE *file, const nl_view *view, const char *root, nl_write_body *body);

/* The <page> element: what the page shows in the same words as the command. No part of the format: readers skip it. */
void nl_write_page_notes(nl_xml *xml, const nl_profile *profile);
void nl_write_diff_notes(nl_xml *xml, const nl_profile *old, const nl_profile *new);

#endif
