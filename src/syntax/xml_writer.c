#include "syntax/xml_writer.h"

#include <libxml/parser.h>
#include <stdlib.h>

#include "base/text.h"

#define CALL(xml, function, ...) ((xml)->failed = (xml)->failed || function(__VA_ARGS__) < 0)

/* Claims success, or libxml2 would print a message of its own. The stream keeps the error for our caller. */
static int write_bytes(void *file, const char *bytes, int length)
{
    fwrite(bytes, 1, (size_t)length, file);
    return length;
}

/* When memory runs out, libxml2 may print a complaint, drop an element and return success. */
static void take_complaint(void *xml, const char *format, ...)
{
    (void)format;
    ((nl_xml *)xml)->has_complaint = true;
}

/* The handlers are this thread's, and the program may have its own. */
static void use_handlers(nl_xml_handlers handlers)
{
    xmlSetGenericErrorFunc(handlers.generic_context, handlers.generic);
    xmlSetStructuredErrorFunc(handlers.structured_context, handlers.structured);
}

bool nl_xml_open(nl_xml *xml, FILE *file)
{
    xmlInitParser();
    *xml = (nl_xml){.theirs = {.generic = xmlGenericError,
                               .structured = xmlStructuredError,
                               .generic_context = xmlGenericErrorContext,
                               .structured_context = xmlStructuredErrorContext}};
    use_handlers((nl_xml_handlers){.generic = take_complaint, .generic_context = xml});
    xmlOutputBufferPtr buffer = xmlOutputBufferCreateIO(write_bytes, NULL, file, NULL);
    xml->writer = buffer ? xmlNewTextWriter(buffer) : NULL;
    if (!xml->writer) {
        xmlOutputBufferClose(buffer);
        xml->failed = true;
    }
    CALL(xml, xmlTextWriterSetIndent, xml->writer, 1);
    CALL(xml, xmlTextWriterStartDocument, xml->writer, NULL, "UTF-8", NULL);
    return !xml->failed;
}

bool nl_xml_close(nl_xml *xml)
{
    CALL(xml, xmlTextWriterEndDocument, xml->writer);
    xmlFreeTextWriter(xml->writer);
    use_handlers(xml->theirs);
    free(xml->value.items);
    return !xml->failed && !xml->has_complaint && !xml->value.failed;
}

void nl_xml_instruction(nl_xml *xml, const char *target, const char *content)
{
    CALL(xml, xmlTextWriterWritePI, xml->writer, BAD_CAST target, BAD_CAST content);
}

void nl_xml_start(nl_xml *xml, const char *element)
{
    CALL(xml, xmlTextWriterStartElement, xml->writer, BAD_CAST element);
}

void nl_xml_end(nl_xml *xml)
{
    CALL(xml, xmlTextWriterEndElement, xml->writer);
}

void nl_xml_attribute(nl_xml *xml, const char *name)
{
    CALL(xml, xmlTextWriterWriteAttribute, xml->writer, BAD_CAST name, BAD_CAST nl_string_text(&xml->value));
    nl_string_cut(&xml->value, 0);
}

void nl_xml_figures(nl_xml *xml, const char *name)
{
    CALL(xml, xmlTextWriterStartAttribute, xml->writer, BAD_CAST name);
    CALL(xml, xmlTextWriterWriteRawLen, xml->writer, BAD_CAST nl_string_text(&xml->value), (int)xml->value.count);
    CALL(xml, xmlTextWriterEndAttribute, xml->writer);
    nl_string_cut(&xml->value, 0);
}

void nl_xml_content(nl_xml *xml)
{
    CALL(xml, xmlTextWriterWriteString, xml->writer, BAD_CAST nl_string_text(&xml->value));
    nl_string_cut(&xml->value, 0);
}

void nl_xml_text_attribute(nl_xml *xml, const char *name, const char *text)
{
    if (!*text)
        return;
    if (nl_text_is_clean(text)) {
        CALL(xml, xmlTextWriterWriteAttribute, xml->writer, BAD_CAST name, BAD_CAST text);
        return;
    }
    nl_text_clean(&xml->value, text);
    nl_xml_attribute(xml, name);
    char hex_name[32];
    snprintf(hex_name, sizeof hex_name, "%s-hex", name);
    for (; *text; text++)
        nl_string_format(&xml->value, "%02x", (unsigned char)*text);
    nl_xml_attribute(xml, hex_name);
}

void nl_xml_integer_attribute(nl_xml *xml, const char *name, nl_u128 value)
{
    nl_string_add_integer(&xml->value, value);
    nl_xml_figures(xml, name);
}

void nl_xml_cdata(nl_xml *xml, const char *text)
{
    CALL(xml, xmlTextWriterWriteCDATA, xml->writer, BAD_CAST text);
}
