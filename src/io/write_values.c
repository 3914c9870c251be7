#include "io/write_values.h"

static void separate(nl_xml *xml)
{
    int last = xml->value.count ? xml->value.items[xml->value.count - 1] : ' ';
    if (last != ' ' && last != ';')
        nl_string_add_char(&xml->value, ' ');
}

void nl_xml_next_group(nl_xml *xml)
{
    if (xml->value.count)
        nl_string_add_char(&xml->value, ';');
}

void nl_xml_add_integer(nl_xml *xml, nl_u128 value)
{
    separate(xml);
    nl_string_add_integer(&xml->value, value);
}

void nl_xml_add_real(nl_xml *xml, double value)
{
    separate(xml);
    nl_string_add_real(&xml->value, value);
}

void nl_xml_stat(nl_xml *xml, const char *name, const nl_stat *stat)
{
    nl_xml_add_integer(xml, stat->sum);
    nl_xml_add_integer(xml, stat->min);
    nl_xml_add_integer(xml, (uint32_t)stat->min_rank);
    nl_xml_add_integer(xml, stat->max);
    nl_xml_add_integer(xml, (uint32_t)stat->max_rank);
    nl_xml_add_real(xml, stat->scatter);
    nl_xml_figures(xml, name);
}

void nl_xml_real_stat(nl_xml *xml, const char *name, const nl_real_stat *stat)
{
    const double values[] = {stat->sum, stat->min, stat->min_rank, stat->max, stat->max_rank, stat->scatter};
    for (size_t i = 0; i < NL_COUNT(values); i++)
        nl_xml_add_real(xml, values[i]);
    nl_xml_figures(xml, name);
}

void nl_xml_ranks(nl_xml *xml, const char *name, const nl_profile *profile, nl_span set)
{
    if (!set.count)
        return;
    nl_ranks_format(&xml->value, nl_ranks_of(profile, set));
    nl_xml_figures(xml, name);
}

void nl_xml_unknown(nl_xml *xml, uint32_t flags)
{
    if (!flags)
        return;
    for (int flag = 0; flag < NL_UNKNOWN_FLAGS; flag++)
        if (flags >> flag & 1)
            nl_string_format(&xml->value, "%s%s", xml->value.count ? " " : "", nl_unknown_words[flag]);
    nl_xml_attribute(xml, "unknown");
}

void nl_xml_name_key(nl_xml *xml, const nl_profile *profile, uint32_t index)
{
    const nl_name *name = &profile->names.items[index];
    nl_xml_text_attribute(xml, "name", nl_text_of(profile, name->text));
    nl_xml_text_attribute(xml, "kind", name->kind == NL_EVENT ? "" : nl_kind_words[name->kind]);
}

void nl_xml_name(nl_xml *xml, const nl_profile *profile, uint32_t index)
{
    nl_xml_name_key(xml, profile, index);
    nl_xml_text_attribute(xml, "category", nl_text_of(profile, profile->names.items[index].category));
}
