/* Attributes whose words a later format may add to. A word that we do not know becomes a warning in the profile. */
#pragma once

#include "io/read_values.h"

/* The flags that the attribute "unknown" lists. */
uint32_t nl_values_unknown(nl_xml_input *xml);

/* The builder's name for the element's text, kind and category. NL_NONE after a fault. */
uint32_t nl_values_name(nl_xml_input *xml);
