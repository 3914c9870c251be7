#include "io/read_values.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

bool nl_values_failed(const nl_xml_input *xml)
{
    return xml->input->error->status != NESTLOG_OK;
}

nl_values nl_values_if_any(nl_xml_input *xml, const char *name)
{
    return (nl_values){.xml = xml, .name = name, .at = nl_xml_input_attribute(xml, name, &xml->text)};
}

nl_values nl_values_of(nl_xml_input *xml, const char *name)
{
    nl_values values = nl_values_if_any(xml, name);
    if (!values.at) {
        nl_input_refuse(xml->input, "<%s> has no \"%s\"", xml->element->name, name);
        values.at = "";
    }
    return values;
}

void nl_values_refuse(const nl_values *values)
{
    nl_xml_input *xml = values->xml;
    nl_input_refuse(xml->input, "<%s> cannot have %s=\"%.80s\"", xml->element->name, values->name,
                    nl_string_text(&xml->text));
}

bool nl_values_go_on(nl_values *values)
{
    while (*values->at == ' ')
        values->at++;
    return *values->at && *values->at != ';' && !nl_values_failed(values->xml);
}

static bool ends_number(char next)
{
    return next == ' ' || next == ';' || !next;
}

nl_u128 nl_values_integer(nl_values *values, nl_u128 most)
{
    nl_u128 value;
    if (nl_values_go_on(values) && nl_text_scan_integer(&values->at, &value) && value <= most &&
        ends_number(*values->at))
        return value;
    nl_values_refuse(values);
    return 0;
}

double nl_values_real(nl_values *values, double least)
{
    if (nl_values_go_on(values)) {
        const char *start = values->at;
        nl_u128 whole; /* most are, and strtod is slow */
        if (nl_text_scan_integer(&values->at, &whole) && ends_number(*values->at))
            return whole <= INT64_MAX ? (double)(int64_t)whole : (double)whole;
        char *end;
        double value = strtod(start, &end);
        values->at = end;
        if (end != start && ends_number(*end) && value >= least && value <= DBL_MAX)
            return value;
    }
    nl_values_refuse(values);
    return 0;
}

void nl_values_end(nl_values *values)
{
    if (nl_values_go_on(values) || *values->at)
        nl_values_refuse(values);
}

bool nl_values_next_group(nl_values *values)
{
    if (nl_values_go_on(values))
        nl_values_refuse(values);
    return !nl_values_failed(values->xml) && *values->at && *values->at++ == ';';
}

nl_u128 nl_values_one(nl_xml_input *xml, const char *name, nl_u128 most)
{
    nl_values values = nl_values_of(xml, name);
    nl_u128 value = nl_values_integer(&values, NL_MIN(most, NL_MOST_IN_SUM));
    nl_values_end(&values);
    return value;
}

nl_stat nl_values_stat(nl_values values)
{
    nl_stat stat;
    stat.sum = nl_values_integer(&values, NL_MOST_IN_SUM);
    stat.min = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    stat.min_rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS - 1);
    stat.max = (uint64_t)nl_values_integer(&values, UINT64_MAX);
    stat.max_rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS - 1);
    stat.scatter = nl_values_real(&values, 0);
    if (stat.scatter > 0x1p200)
        nl_values_refuse(&values);
    nl_values_end(&values);
    return stat;
}

nl_real_stat nl_values_real_stat(nl_values values)
{
    nl_real_stat stat;
    stat.sum = nl_values_real(&values, -DBL_MAX);
    stat.min = nl_values_real(&values, -DBL_MAX);
    stat.min_rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS - 1);
    stat.max = nl_values_real(&values, -DBL_MAX);
    stat.max_rank = (int32_t)nl_values_integer(&values, NL_MAX_RANKS - 1);
    stat.scatter = nl_values_real(&values, 0);
    nl_values_end(&values);
    return stat;
}

nl_span nl_values_ranks(nl_xml_input *xml, const char *name)
{
    nl_values values = nl_values_if_any(xml, name);
    nl_span set = {0};
    if (values.at && (!nl_ranks_parse(&xml->profile->ranges, values.at, &set) || !set.count)) {
        if (xml->profile->ranges.failed)
            nl_input_refuse(xml->input, "out of memory");
        nl_values_refuse(&values);
    }
    return set;
}

const char *nl_values_text(nl_xml_input *xml, const char *name, int scratch)
{
    nl_string *into = &xml->scratch[scratch];
    const char *shown = nl_xml_input_attribute(xml, name, into);
    if (!shown || !strchr(shown, '\\')) /* bytes that need hex are shown as \xNN */
        return shown ? shown : "";
    char hex_name[32];
    snprintf(hex_name, sizeof hex_name, "%s-hex", name);
    nl_values hex = nl_values_if_any(xml, hex_name);
    if (!hex.at)
        return shown;
    nl_string_cut(into, 0);
    for (; *hex.at; hex.at += 2) {
        char digits[3] = {hex.at[0], hex.at[1]};
        long byte = strspn(digits, "0123456789abcdefABCDEF") == 2 ? strtol(digits, NULL, 16) : 0;
        if (!byte) {
            nl_values_refuse(&hex);
            break;
        }
        nl_string_add_char(into, (char)byte);
    }
    return nl_string_text(into);
}

uint32_t nl_values_metric(nl_values *values, uint32_t previous)
{
    uint32_t metric = (uint32_t)nl_values_integer(values, NL_NONE - 1);
    if (metric >= values->xml->profile->metrics.count || (previous != NL_NONE && metric <= previous))
        nl_values_refuse(values);
    return metric;
}

/* Every node is new to the builder, so it is the last. */
nl_node *nl_values_node(const nl_xml_input *xml)
{
    return &xml->profile->nodes.items[xml->profile->nodes.count - 1];
}

int nl_values_word(const char *word, const char *const *words, int count)
{
    int position = 0;
    while (position < count && strcmp(word, words[position]) != 0)
        position++;
    return position;
}
