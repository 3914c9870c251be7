#include "io/xml_writer.h"

#include <errno.h>
#include <libxml/parser.h>
#include <stdlib.h>

#include "base/text.h"
#include "loader/on_demand.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(xmlFreeTextWriter) X(xmlInitParser) X(xmlNewTextWriter) X(xmlOutputBufferClose) X(xmlOutputBufferCreateIO) \
    X(xmlSetGenericErrorFunc) X(xmlSetStructuredErrorFunc) X(xmlOutputBufferWrite) X(xmlTextWriterEndDocument) \
    X(xmlTextWriterEndElement) X(xmlTextWriterSetIndent) \
    X(xmlTextWriterStartDocument) X(xmlTextWriterStartElement) X(xmlTextWriterWriteAttribute) \
    X(xmlTextWriterWriteCDATA) X(xmlTextWriterWritePI) X(xmlTextWriterWriteString) \
    X(__xmlGenericError) X(__xmlStructuredError) X(__xmlGenericErrorContext) X(__xmlStructuredErrorContext)
/* clang-format on */

/* libxml2 brings ICU and a C++ runtime with it, so only a process that writes XML loads it. */
NL_ON_DEMAND(libxml2, NL_LIBXML2_SONAME, NL_SHARED_COPY, FUNCTIONS)

/* The writer takes seven steps for an attribute, which would be most of the cost of a report. Figures need no escaping,
 * so those that follow each other go into its buffer in one. */
static void write_figures(nl_xml *xml)
{
    if (xml->figures.count && !xml->failed)
        xml->failed = libxml2.xmlOutputBufferWrite(xml->buffer, (int)xml->figures.count, xml->figures.items) < 0;
    nl_string_cut(&xml->figures, 0);
}

#define CALL(xml, function, ...) (write_figures(xml), (xml)->failed = (xml)->failed || function(__VA_ARGS__) < 0)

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
    libxml2.xmlSetGenericErrorFunc(handlers.generic_context, handlers.generic);
    libxml2.xmlSetStructuredErrorFunc(handlers.structured_context, handlers.structured);
}

bool nl_xml_can_be_written(void)
{
    return nl_library_exists(NL_LIBXML2_SONAME, "xmlInitParser");
}

bool nl_xml_open(nl_xml *xml, FILE *file)
{
    if (!load_libxml2()) {
        *xml = (nl_xml){.failed = true, .lacks_library = true};
        return false;
    }
    libxml2.xmlInitParser();
    *xml = (nl_xml){.theirs = {.generic = *libxml2.__xmlGenericError(),
                               .structured = *libxml2.__xmlStructuredError(),
                               .generic_context = *libxml2.__xmlGenericErrorContext(),
                               .structured_context = *libxml2.__xmlStructuredErrorContext()}};
    use_handlers((nl_xml_handlers){.generic = take_complaint, .generic_context = xml});
    xml->buffer = libxml2.xmlOutputBufferCreateIO(write_bytes, NULL, file, NULL);
    xml->writer = xml->buffer ? libxml2.xmlNewTextWriter(xml->buffer) : NULL;
    if (!xml->writer) {
        libxml2.xmlOutputBufferClose(xml->buffer);
        xml->failed = true;
    }
    CALL(xml, libxml2.xmlTextWriterSetIndent, xml->writer, 1);
    CALL(xml, libxml2.xmlTextWriterStartDocument, xml->writer, NULL, "UTF-8", NULL);
    return !xml->failed;
}

bool nl_xml_close(nl_xml *xml)
{
    free(xml->value.items);
    if (xml->lacks_library) {
        free(xml->figures.items);
        errno = ELIBACC;
        return false;
    }
    CALL(xml, libxml2.xmlTextWriterEndDocument, xml->writer);
    free(xml->figures.items);
    libxml2.xmlFreeTextWriter(xml->writer);
    use_handlers(xml->theirs);
    return !xml->failed && !xml->has_complaint && !xml->value.failed && !xml->figures.failed;
}

void nl_xml_instruction(nl_xml *xml, const char *target, const char *content)
{
    CALL(xml, libxml2.xmlTextWriterWritePI, xml->writer, BAD_CAST target, BAD_CAST content);
}

void nl_xml_start(nl_xml *xml, const char *element)
{
    CALL(xml, libxml2.xmlTextWriterStartElement, xml->writer, BAD_CAST element);
}

void nl_xml_end(nl_xml *xml)
{
    CALL(xml, libxml2.xmlTextWriterEndElement, xml->writer);
}

void nl_xml_attribute(nl_xml *xml, const char *name)
{
    CALL(xml, libxml2.xmlTextWriterWriteAttribute, xml->writer, BAD_CAST name, BAD_CAST nl_string_text(&xml->value));
    nl_string_cut(&xml->value, 0);
}

void nl_xml_figures(nl_xml *xml, const char *name)
{
    nl_string_add_char(&xml->figures, ' ');
    nl_string_add(&xml->figures, name);
    nl_string_add_bytes(&xml->figures, "=\"", 2);
    nl_string_add_bytes(&xml->figures, nl_string_text(&xml->value), xml->value.count);
    nl_string_add_char(&xml->figures, '"');
    nl_string_cut(&xml->value, 0);
}

void nl_xml_content(nl_xml *xml)
{
    CALL(xml, libxml2.xmlTextWriterWriteString, xml->writer, BAD_CAST nl_string_text(&xml->value));
    nl_string_cut(&xml->value, 0);
}

void nl_xml_text_attribute(nl_xml *xml, const char *name, const char *text)
{
    if (!*text)
        return;
    if (nl_text_is_clean(text)) {
        CALL(xml, libxml2.xmlTextWriterWriteAttribute, xml->writer, BAD_CAST name, BAD_CAST text);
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
    CALL(xml, libxml2.xmlTextWriterWriteCDATA, xml->writer, BAD_CAST text);
}
