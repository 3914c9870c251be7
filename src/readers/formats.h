/* The formats that can be read. */
#pragma once

#include "io/xml_input.h"

/* Each fills the builder; but folded stacks with two weights give the input its `sides`. */
bool nl_read_lines(nl_input *input);
bool nl_read_xml(nl_input *input, bool is_in_html);

/* A kind of XML. An element that `find` does not know is skipped, with what it holds. */
typedef struct {
    nl_element root;
    const nl_element *(*find)(const char *parent, const char *name);
    size_t state_bytes;
    void (*free_state)(void *state); /* may be NULL */
    const char *report;              /* if a job's own lines may follow the document: what would start a second */
    const char *malformed_hint;      /* added to libxml2's complaint */
} nl_dialect;

extern const nl_dialect nl_nestlog_dialect, nl_petsc_dialect;
