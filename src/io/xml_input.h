/* The element of an XML file that is being read, as its handler sees it. */
#pragma once

#include "io/input.h"

typedef struct nl_xml_input nl_xml_input;

/* Handlers return false after a refusal. Either may be NULL. */
typedef struct {
    const char *parent, *name;
    bool (*start)(nl_xml_input *xml);
    bool (*end)(nl_xml_input *xml);
    int tag;       /* for a handler that serves several elements */
    bool has_text; /* which `end` finds in `text` */
} nl_element;

struct nl_xml_input {
    nl_input *input;
    nl_profile *profile;       /* the builder's */
    void *state;               /* the dialect's own, at first all zero */
    const nl_element *element; /* the one being handled */
    nl_string text;
    nl_string scratch[4]; /* for a handler that needs several attributes at once */
    const unsigned char **attributes;
    int attribute_count;
};

/* For `start`. NULL if there is none. The value is held in `into`. */
const char *nl_xml_input_attribute(const nl_xml_input *xml, const char *name, nl_string *into);

/* In a list that ends with an element that has no name. NULL if there is none. */
const nl_element *nl_element_find(const nl_element *list, const char *parent, const char *name);
