/* The values of attributes in our XML, as read_values.h reads them. */
#pragma once

#include "io/xml_writer.h"
#include "profile/profile.h"

/* These add a number to the list in the writer's `value`. */
void nl_xml_add_integer(nl_xml *xml, nl_u128 value);
void nl_xml_add_real(nl_xml *xml, double value);

/* Ends a group of numbers with ";", unless the list is empty. */
void nl_xml_next_group(nl_xml *xml);

/* These write attributes. An empty set is left out. */
void nl_xml_stat(nl_xml *xml, const char *name, const nl_stat *stat);
void nl_xml_real_stat(nl_xml *xml, const char *name, const nl_real_stat *stat);
void nl_xml_ranks(nl_xml *xml, const char *name, const nl_profile *profile, nl_span set);
void nl_xml_unknown(nl_xml *xml, uint32_t flags);

/* The text and kind of one of the profile's names, which identify it; and those with its category. */
void nl_xml_name_key(nl_xml *xml, const nl_profile *profile, uint32_t index);
void nl_xml_name(nl_xml *xml, const nl_profile *profile, uint32_t index);
