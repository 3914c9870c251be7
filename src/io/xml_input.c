#include "io/xml_input.h"

#include <string.h>

const char *nl_xml_input_attribute(const nl_xml_input *xml, const char *name, nl_string *into)
{
    enum { NAME, PREFIX, URI, VALUE, VALUE_END, FIELDS };
    for (int i = 0; i < xml->attribute_count; i++) {
        const unsigned char **field = &xml->attributes[(ptrdiff_t)FIELDS * i];
        if (*field[NAME] != (unsigned char)*name || field[PREFIX] || strcmp((const char *)field[NAME], name) != 0)
            continue;
        nl_string_cut(into, 0);
        nl_string_add_bytes(into, (const char *)field[VALUE], (size_t)(field[VALUE_END] - field[VALUE]));
        if (into->failed)
            nl_input_refuse(xml->input, "out of memory");
        return nl_string_text(into);
    }
    return NULL;
}

const nl_element *nl_element_find(const nl_element *list, const char *parent, const char *name)
{
    for (const nl_element *element = list; element->name; element++)
        if (*element->name == *name && strcmp(element->name, name) == 0 && strcmp(element->parent, parent) == 0)
            return element;
    return NULL;
}
