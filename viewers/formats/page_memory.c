/* What the page says of memory, in the words of the command. */
#include <stdlib.h>

#include "io/write_values.h"
#include "viewers/formats/page.h"
#include "viewers/wording/memory.h"

static void write_holders(nl_xml *xml, const nl_profile *profile, int32_t rank)
{
    nl_holders holders = nl_holders_on(profile, rank);
    nl_xml_start(xml, "holders");
    nl_add_holders_title(&xml->value, profile, &holders);
    nl_xml_attribute(xml, "title");
    nl_add_holders_key(&xml->value, &holders);
    nl_xml_attribute(xml, "key");
    nl_keep_main_holders(&holders, profile);
    NL_EACH (const nl_holder, holder, holders.of.items, holders.of.count) {
        nl_xml_next_group(xml);
        nl_xml_add_integer(xml, holder->node);
        nl_xml_add_integer(xml, holder->paths);
        for (int amount = 0; amount < NL_HEAP_AMOUNTS; amount++)
            nl_xml_add_real(xml, holder->bytes[amount]);
    }
    if (holders.of.count)
        nl_xml_figures(xml, "values");
    nl_xml_end(xml);
    xml->failed |= holders.of.failed;
    free(holders.of.items);
}

void nl_page_memory(nl_xml *xml, const nl_profile *profile)
{
    const nl_host_memory *host = nl_host_of_largest_rank(profile);
    if (!host)
        return;
    nl_xml_start(xml, "peak");
    nl_add_peak(&xml->value, profile);
    nl_xml_attribute(xml, "text");
    nl_string lines = {0};
    nl_add_memory(&lines, profile);
    nl_page_lines(xml, "line", &lines);
    if (nl_profile_has_heap(profile))
        write_holders(xml, profile, host->largest.rank);
    nl_xml_end(xml);
}
