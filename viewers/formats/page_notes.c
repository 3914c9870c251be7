#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "viewers/formats/page.h"
#include "viewers/words/caveats.h"
#include "viewers/words/findings.h"
#include "viewers/words/positions.h"
#include "viewers/words/warnings.h"

/* One for each line. Frees them. */
static void write_warnings(nl_xml *xml, nl_string *lines)
{
    for (char *rest = lines->count ? lines->items : NULL; rest && *rest;) {
        nl_xml_start(xml, "warning");
        nl_xml_text_attribute(xml, "text", strsep(&rest, "\n"));
        nl_xml_end(xml);
    }
    xml->failed |= lines->failed;
    free(lines->items);
}

/* The bytes of a sentence from `start` to `end`, which link to `node` unless that is NL_NONE. */
static void write_part(nl_xml *xml, const nl_string *sentence, uint32_t start, uint32_t end, uint32_t node)
{
    nl_xml_start(xml, "part");
    nl_string_add_bytes(&xml->value, nl_string_text(sentence) + start, end - start);
    nl_xml_attribute(xml, "text");
    if (node != NL_NONE)
        nl_xml_integer_attribute(xml, "node", node);
    nl_xml_end(xml);
}

static void write_finding(nl_xml *xml, const nl_profile *profile, const nl_finding *finding)
{
    nl_string sentence = {0};
    nl_mentions mentions = {0};
    nl_add_finding(&sentence, &mentions, profile, finding);
    nl_xml_start(xml, "finding");
    uint32_t written = 0;
    NL_EACH (const nl_mention, mention, mentions.items, mentions.count) {
        write_part(xml, &sentence, written, mention->bytes.first, NL_NONE);
        written = mention->bytes.first + mention->bytes.count;
        write_part(xml, &sentence, mention->bytes.first, written, mention->node);
    }
    write_part(xml, &sentence, written, sentence.count, NL_NONE);
    nl_xml_end(xml);
    xml->failed |= sentence.failed || mentions.failed;
    free(sentence.items);
    free(mentions.items);
}

static void write_findings(nl_xml *xml, const nl_profile *profile)
{
    nl_findings findings = nl_findings_make(profile);
    NL_EACH (const nl_finding, finding, findings.items, findings.count)
        write_finding(xml, profile, finding);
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
    if (isfinite(nl_profile_mpi_share(profile)))
        write_fraction(xml, "in-mpi", nl_profile_mpi_share(profile));
    nl_string warnings = {0};
    nl_warnings(&warnings, profile);
    write_warnings(xml, &warnings);
    write_findings(xml, profile);
    write_positions(xml, profile);
    if (nl_profile_knows_mpi(profile))
        write_efficiencies(xml, profile);
    nl_xml_end(xml);
}

void nl_write_diff_notes(nl_xml *xml, const nl_profile *old, const nl_profile *new)
{
    nl_xml_start(xml, "page");
    nl_string caveats = {0};
    nl_add_caveats(&caveats, old, new);
    write_warnings(xml, &caveats);
    nl_xml_end(xml);
}
