/* The values of attributes in our XML. A fault refuses the input and reads as zero, so a handler checks once. */
#pragma once

#include "io/xml_input.h"

/* Above any real sum, and low enough that sums of sums cannot overflow. */
#define NL_MOST_IN_SUM ((nl_u128)1 << 96)

/* A place in one attribute's list of numbers. */
typedef struct {
    nl_xml_input *xml;
    const char *name, *at;
} nl_values;

bool nl_values_failed(const nl_xml_input *xml);

/* These two use `xml->text`. A missing attribute is a fault for the first, and NULL in `at` for the second. */
nl_values nl_values_of(nl_xml_input *xml, const char *name);
nl_values nl_values_if_any(nl_xml_input *xml, const char *name);

/* Whether a number comes next. */
bool nl_values_go_on(nl_values *values);
nl_u128 nl_values_integer(nl_values *values, nl_u128 most);
double nl_values_real(nl_values *values, double least);

/* Passes the ";" between two groups of numbers. False at the end of the list, and after a fault. */
bool nl_values_next_group(nl_values *values);
void nl_values_end(nl_values *values);
void nl_values_refuse(const nl_values *values);

/* An attribute that is one number. */
nl_u128 nl_values_one(nl_xml_input *xml, const char *name, nl_u128 most);
nl_stat nl_values_stat(nl_values values);
nl_real_stat nl_values_real_stat(nl_values values);

/* Empty if the attribute is missing. */
nl_span nl_values_ranks(nl_xml_input *xml, const char *name);

/* The bytes of NAME-hex, else NAME, else "". They are held in the scratch string of that number. */
const char *nl_values_text(nl_xml_input *xml, const char *name, int scratch);

/* The next number, as a metric in an ascending list. `previous` is the one before it, or NL_NONE. */
uint32_t nl_values_metric(nl_values *values, uint32_t previous);

/* The node that is being read. */
nl_node *nl_values_node(const nl_xml_input *xml);

/* Makes room for an item that the handler is about to count on. */
#define NL_VALUES_HAVE_ROOM(xml, array) \
    (NL_RESERVE(&(xml)->profile->array, 1) || nl_input_refuse((xml)->input, "out of memory"))

/* The position of `word` in `words`, or `count`. */
int nl_values_word(const char *word, const char *const *words, int count);
