/* libxml2's writer, with one place for errors and a string in which to build values. */
#pragma once

#include <libxml/xmlwriter.h>
#include <stdio.h>

#include "base/buffer.h"

typedef struct {
    xmlGenericErrorFunc generic;
    xmlStructuredErrorFunc structured;
    void *generic_context, *structured_context;
} nl_xml_handlers;

typedef struct {
    xmlTextWriterPtr writer;
    xmlOutputBufferPtr buffer; /* the writer's */
    nl_string value;
    nl_string figures; /* attributes that are still to be written */
    bool failed;
    bool has_complaint, lacks_library;
    nl_xml_handlers theirs;
} nl_xml;

/* Whether libxml2 is there. It is not loaded yet, since the program may still load a copy of its own. */
bool nl_xml_can_be_written(void);

/* False if out of memory, or if libxml2 cannot be loaded, for which closing sets errno to ELIBACC.
 * The other calls do nothing after a failure. */
bool nl_xml_open(nl_xml *xml, FILE *file);
bool nl_xml_close(nl_xml *xml);

void nl_xml_instruction(nl_xml *xml, const char *target, const char *content);
void nl_xml_start(nl_xml *xml, const char *element);
void nl_xml_end(nl_xml *xml);

/* These write `value`, which must be clean text, and empty it. */
void nl_xml_attribute(nl_xml *xml, const char *name);
void nl_xml_content(nl_xml *xml);

/* The same for a value of figures and their separators, in which the writer need not look for anything to escape.
 * It goes past the writer's checks, so call it only before the element has any content. */
void nl_xml_figures(nl_xml *xml, const char *name);

/* Any bytes, and nothing for an empty text. What XML cannot hold is shown as \xNN, and kept whole in NAME-hex. */
void nl_xml_text_attribute(nl_xml *xml, const char *name, const char *text);
void nl_xml_integer_attribute(nl_xml *xml, const char *name, nl_u128 value);
void nl_xml_cdata(nl_xml *xml, const char *text);
