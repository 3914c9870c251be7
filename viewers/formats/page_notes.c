#include <stdlib.h>
#include <string.h>

#include "viewers/formats/page.h"
#include "viewers/words/findings.h"
#include "viewers/words/positions.h"
#include "viewers/words/warnings.h"

static void write_warnings(nl_xml *xml, const nl_profile *profile)
{
    nl_string lines = {0};
    nl_warnings(&lines, profile);
    for (char *rest = lines.count ? lines.items : NULL; rest && *rest;) {
        nl_xml_start(xml, "warning");
        nl_xml_text_attribute(xml, "text", strsep(&rest, "\n"));
        nl_xml_end(xml);
    }
    xml->failed |= lines.failed;
    free(lines.items);
}

static void write_findings(nl_xml *xml, const nl_profile *profile)
{
    nl_findings findings = nl_findings_make(profile);
    NL_EACH (const nl_finding, finding, findings.items, findings.count) {
        nl_xml_start(xml, "finding");
        nl_add_finding(&xml->value, profile, finding);
        nl_xml_attribute(xml, "text");
        nl_xml_integer_attribute(xml, "node", finding->node);
        nl_xml_end(xml);
    }
    xml->failed |= findings.failed;
    free(findings.items);
}

static void write_positions(nl_xml *xml, const nl_profile *profile)
{
    nl_indices list = nl_positions_list(profile);
    NL_EACH (const uint32_t, node, list.items, list.count) {
        nl_xml_start(xml, "position");
        nl_add_position(&xml->value, profile, *node);
        nl_xml_attribute(xml, "text");
        nl_xml_integer_attribute(xml, "node", *node);
        nl_xml_end(xml);
    }
    xml->failed |= list.failed;
    free(list.items);
}

static void write_fraction(nl_xml *xml, const char *name, double value)
{
    nl_string_add_real(&xml->value, value);
    nl_xml_attribute(xml, name);
}

static void write_efficiencies(nl_xml *xml, const nl_profile *profile)
{
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_efficiency efficiency;
        if (!nl_node_efficiency(profile, &profile->nodes.items[i], &efficiency))
            continue;
        nl_xml_start(xml, "efficiency");
        nl_xml_integer_attribute(xml, "node", i);
        write_fraction(xml, "load-balance", efficiency.load_balance);
        write_fraction(xml, "communication", efficiency.communication);
        write_fraction(xml, "parallel", efficiency.parallel);
        nl_xml_end(xml);
    }
}

void nl_write_page_notes(nl_xml *xml, const nl_profile *profile)
{
    nl_xml_start(xml, "page");
    write_warnings(xml, profile);
    write_findings(xml, profile);
    write_positions(xml, profile);
    if (nl_profile_knows_mpi(profile))
        write_efficiencies(xml, profile);
    nl_xml_end(xml);
}
