/* XML as a stream of the elements that a dialect knows. All others are skipped, with what they hold. */
#ifndef NL_XML_INPUT_H
#define NL_XML_INPUT_H

#include "readers/input.h"

typedef struct nl_xml_input nl_xml_input;

/* Handlers return false after a refusal. Either may be NULL. */
typedef struct {
    const char *parent, *name;
    bool (*start)(nl_xml_input *xml);
    bool (*end)(nl_xml_input *xml);
    int tag;       /* for a handler that serves several elements */
    bool has_text; /* which `end` finds in `text` */
} nl_element;

typedef struct {
    const nl_element *elements; /* the first is the root */
    size_t element_count, state_bytes;
    void (*free_state)(void *state);
    const char *malformed_hint; /* added to libxml2's complaint */
} nl_dialect;

struct nl_xml_input {
    nl_input *input;
    nl_profile *profile;       /* the draft's */
    void *state;               /* the dialect's own, at first all zero */
    const nl_element *element; /* the one being handled */
    nl_string text;
    const unsigned char **attributes;
    int attribute_count;
};

/* For `start`. NULL if there is none. The value is held in `into`. */
const char *nl_xml_input_attribute(const nl_xml_input *xml, const char *name, nl_string *into);

extern const nl_dialect nl_nestlog_dialect, nl_petsc_dialect;

#endif
