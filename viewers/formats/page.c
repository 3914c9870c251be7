#include "viewers/formats/page.h"

#include "io/format.h"

/* The files of viewers/browser, joined by the build. A survey has a script of its own, so that no profile carries it.
 */
extern const unsigned char nl_page_script[], nl_survey_script[];

static const char *script_for(const nl_view *view)
{
    return (const char *)(view->survey ? nl_survey_script : nl_page_script);
}

/* Until the script runs, a browser lays out the XML as it arrives, which for a large profile takes many minutes. */
static const char hide_data[] = "type=\"text/css\" href=\"data:text/css,:root:not(html)>*{display:none}"
                                ":root:not(html)::before{content:'Opening the report, which needs JavaScript.'}\"";

static bool write_document(FILE *file, const nl_view *view, const char *root, nl_write_body *body, bool has_script)
{
    nl_xml xml;
    nl_xml_open(&xml, file);
    if (has_script)
        nl_xml_instruction(&xml, "xml-stylesheet", hide_data);
    nl_xml_start(&xml, root);
    nl_xml_text_attribute(&xml, "version", NL_FORMAT_VERSION);
    body(&xml, view);
    if (has_script) {
        nl_xml_start(&xml, "script");
        nl_xml_text_attribute(&xml, "xmlns", "http://www.w3.org/1999/xhtml");
        nl_xml_cdata(&xml, script_for(view));
    }
    return nl_xml_close(&xml);
}

bool nl_page_as_xml(FILE *file, const nl_view *view, const char *root, nl_write_body *body)
{
    return write_document(file, view, root, body, !view->omits_page);
}

/* The XML cannot end the element that holds it, since the writer escapes every < in a value. */
bool nl_page_as_html(FILE *file, const nl_view *view, const char *root, nl_write_body *body)
{
    fputs(NL_HTML_OPENING, file);
    bool done = write_document(file, view, root, body, false);
    fprintf(file, "</script>\n<script>\n%s</script>\n", script_for(view));
    return done;
}
