/* Walks XML with libxml2, and hands the elements to a dialect. */
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

#include "readers/formats.h"

enum { DEEPEST_ELEMENT = 2 * NL_MAX_READ_DEPTH + 16 }; /* PETSc takes two elements a level */

typedef struct {
    nl_xml_input xml;
    xmlParserCtxtPtr parser;
    const nl_dialect *dialect;
    NL_ARRAY(const nl_element *) open;
    uint32_t skipped; /* open elements, from the outermost unknown one in */
    uint64_t lines_before;
    bool is_in_html, is_done;
} stream;

static nl_input *at_line(stream *in)
{
    in->xml.input->line = in->lines_before + (uint64_t)xmlSAX2GetLineNumber(in->parser);
    return in->xml.input;
}

static void stop_if_over(stream *in)
{
    if (in->xml.input->error->status != NESTLOG_OK || nl_input_has_enough(in->xml.input))
        xmlStopParser(in->parser);
}

static const nl_element *find_root(stream *in, const char *name)
{
    static const nl_dialect *const dialects[] = {&nl_nestlog_dialect, &nl_petsc_dialect};
    for (size_t i = 0; i < NL_COUNT(dialects); i++) {
        if (strcmp(dialects[i]->root.name, name) != 0)
            continue;
        if (!(in->xml.state = calloc(1, dialects[i]->state_bytes)))
            return nl_input_refuse(in->xml.input, "out of memory"), NULL;
        in->dialect = dialects[i];
        return &in->dialect->root;
    }
    if (strcmp(name, "nestlog-diff") == 0)
        nl_input_refuse(in->xml.input, "this is a comparison of two profiles, not a profile");
    else if (strcmp(name, "nestlog-scaling") == 0)
        nl_input_refuse(in->xml.input, "this is a scaling study, not a profile");
    else if (strcmp(name, "nestlog-survey") == 0)
        nl_input_refuse(in->xml.input, "this is a survey, not a profile");
    else
        nl_input_refuse(in->xml.input, "this is not a profile of nestlog or PETSc: it starts with <%.60s>", name);
    return NULL;
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                          int namespace_count, const xmlChar **namespaces, int attribute_count, int defaulted_count,
                          const xmlChar **attributes)
{
    (void)prefix, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    stream *in = context;
    nl_input *input = at_line(in);
    if (!*in->parser->input->cur) /* libxml2 hands over a tag that the file's end has cut, and complains next */
        return;
    const nl_element *element = !in->open.count ? find_root(in, (const char *)name)
                                : in->skipped || uri
                                    ? NULL
                                    : in->dialect->find(in->open.items[in->open.count - 1]->name, (const char *)name);
    if (in->open.count + in->skipped >= DEEPEST_ELEMENT) {
        nl_input_refuse(input, "it is deeper than the limit of %d levels", NL_MAX_READ_DEPTH);
    } else if (!element) {
        in->skipped++;
    } else if (NL_RESERVE(&in->open, 1)) {
        in->xml.element = in->open.items[in->open.count++] = element;
        in->xml.attributes = attributes;
        in->xml.attribute_count = attribute_count;
        nl_string_cut(&in->xml.text, 0);
        if (element->start)
            element->start(&in->xml);
    } else {
        nl_input_refuse(input, "out of memory");
    }
    stop_if_over(in);
}

/* The parser has read ahead, so the rest of the file starts in its buffer. */
static void skip_jobs_output(stream *in)
{
    nl_input *input = in->xml.input;
    const xmlParserInput *ahead = in->parser->input;
    nl_string rest = {0}, line = {0};
    nl_string_add_bytes(&rest, (const char *)ahead->cur, (size_t)(ahead->end - ahead->cur));
    for (bool has_more = true; has_more; nl_string_cut(&rest, 0)) {
        has_more = nl_input_line(input, &line);
        nl_string_add(&rest, nl_string_text(&line));
        if (strstr(nl_string_text(&rest), in->dialect->report))
            has_more = nl_input_refuse(input, "a second report follows this one; give each a file of its own");
    }
    free(rest.items);
    free(line.items);
}

static void end_element(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    stream *in = context;
    if (at_line(in)->error->status != NESTLOG_OK)
        return;
    if (in->skipped) {
        in->skipped--;
        return;
    }
    in->xml.element = in->open.items[--in->open.count];
    if (in->xml.element->end)
        in->xml.element->end(&in->xml);
    in->is_done = !in->open.count;
    if (in->is_done && in->dialect->report)
        skip_jobs_output(in);
    if (in->is_done && (in->is_in_html || in->dialect->report)) /* what follows is not XML */
        xmlStopParser(in->parser);
    stop_if_over(in);
}

static void add_text(void *context, const xmlChar *text, int length)
{
    stream *in = context;
    if (in->skipped || !in->open.count || !in->open.items[in->open.count - 1]->has_text)
        return;
    nl_string_add_bytes(&in->xml.text, (const char *)text, (size_t)length);
    if (in->xml.text.count > 2 * NL_MAX_NAME_BYTES) /* with room for blanks around a name */
        nl_input_refuse(at_line(in), "a text is longer than the limit of %d KiB", NL_MAX_NAME_BYTES >> 10);
    if (in->xml.text.failed)
        nl_input_refuse(at_line(in), "out of memory");
    stop_if_over(in);
}

/* Without a document type there are no entities to expand, and nothing to fetch. */
static void refuse_doctype(void *context, const xmlChar *name, const xmlChar *public_id, const xmlChar *system_id)
{
    (void)public_id, (void)system_id;
    nl_input_refuse(at_line(context), "this is not a profile of nestlog or PETSc: it has <!DOCTYPE %.60s>",
                    name ? (const char *)name : "");
    stop_if_over(context);
}

/* Only the parser's own errors may look at its buffer: a decoder's come while that is being moved. */
static bool is_about_the_end(const stream *in, const xmlError *error)
{
    const nl_input *input = in->xml.input;
    const xmlParserInput *rest = in->parser->input;
    return error->domain == XML_FROM_PARSER && error->code != XML_ERR_TAG_NAME_MISMATCH && !in->is_done &&
           feof(input->file) && input->next == input->end && rest && rest->cur &&
           !memchr(rest->cur, '>', (size_t)(rest->end - rest->cur));
}

static void take_error(void *context, const xmlError *error)
{
    stream *in = context;
    if (error->level != XML_ERR_FATAL && error->code != XML_ERR_NO_MEMORY)
        return;
    if (nl_input_has_enough(in->xml.input))
        return;
    nl_input *input = at_line(in);
    const char *message = error->message ? error->message : "";
    if (error->code == XML_ERR_NO_MEMORY)
        nl_input_refuse(input, "out of memory");
    else if (strstr(message, "Excessive depth"))
        nl_input_refuse(input, "it is nested deeper than this libxml2 can read; its folded stacks have no such limit");
    else if (is_about_the_end(in, error))
        nl_input_refuse(input, "the file is cut short");
    else
        nl_input_refuse(input, "malformed XML: %.*s%s", (int)NL_MIN(strcspn(message, "\n"), 200), message,
                        in->dialect ? in->dialect->malformed_hint : "");
}

static int read_bytes(void *context, char *bytes, int room)
{
    nl_input *input = context;
    size_t count = nl_input_fill(input) ? NL_MIN((size_t)room, (size_t)(input->end - input->next)) : 0;
    memcpy(bytes, input->next, count);
    input->next += count;
    return (int)count;
}

bool nl_read_xml(nl_input *input, bool is_in_html)
{
    stream in = {.xml = {.input = input, .profile = input->builder.profile},
                 .lines_before = input->line - 1,
                 .is_in_html = is_in_html};
    xmlSAXHandler handlers = {.initialized = XML_SAX2_MAGIC,
                              .startElementNs = start_element,
                              .endElementNs = end_element,
                              .characters = add_text,
                              .ignorableWhitespace = add_text,
                              .cdataBlock = add_text,
                              .internalSubset = refuse_doctype};
    in.parser = xmlCreateIOParserCtxt(&handlers, &in, read_bytes, NULL, input, XML_CHAR_ENCODING_NONE);
    if (!in.parser)
        return nl_input_refuse(input, "out of memory");
    /* NOENT only spells out &amp; and the like. HUGE lifts libxml2's limit on depth, for ours. */
    xmlCtxtUseOptions(in.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
    xmlSetStructuredErrorFunc(&in, (xmlStructuredErrorFunc)take_error); /* its error is const from 2.12 on */
    xmlParseDocument(in.parser);
    xmlSetStructuredErrorFunc(NULL, NULL);
    xmlFreeDoc(in.parser->myDoc);
    xmlFreeParserCtxt(in.parser);
    if (in.dialect && in.dialect->free_state)
        in.dialect->free_state(in.xml.state);
    free(in.xml.state);
    free(in.xml.text.items);
    NL_EACH (nl_string, text, in.xml.scratch, NL_COUNT(in.xml.scratch))
        free(text->items);
    free(in.open.items);
    return in.is_done || nl_input_has_enough(input) || nl_input_refuse(input, "the file is cut short");
}
