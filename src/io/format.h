/* What the writer and the reader of our XML must agree on, beyond the words of kinds and flags. docs/nestlog.xsd is the
 * schema. */
#pragma once

#define NL_FORMAT_MAJOR 1
#define NL_FORMAT_VERSION "1.2"

/* What stands before the XML in an HTML report. */
#define NL_HTML_OPENING                                                               \
    "<!DOCTYPE html><html lang=\"en\"><meta charset=\"utf-8\"><title>nestlog</title>" \
    "<script type=\"application/xml\" id=\"profile\">"
