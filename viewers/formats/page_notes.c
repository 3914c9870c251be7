#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/messages.h"
#include "analysis/steps.h"
#include "analysis/waiting.h"
#include "profile/query.h"
#include "syntax/write_values.h"
#include "viewers/formats/page.h"
#include "viewers/words/caveats.h"
#include "viewers/words/findings.h"
#include "viewers/words/hang.h"
#include "viewers/words/positions.h"
#include "viewers/words/warnings.h"

/* One for each line. Frees them. */
static void write_lines(nl_xml *xml, const char *element, nl_string *lines)
{
    for (char *rest = lines->count ? lines->items : NULL; rest && *rest;) {
        nl_xml_start(xml, element);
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

static void write_finding(nl_xml *xml, const nl_profile *profile, const nl_findings *findings, uint32_t index)
{
    nl_string sentence = {0};
    nl_mentions mentions = {0};
    nl_add_finding(&sentence, &mentions, profile, findings, index);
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
    for (uint32_t i = 0; i < findings.list.count; i++)
        write_finding(xml, profile, &findings, i);
    xml->failed |= !nl_findings_free(&findings);
}

static void write_positions(nl_xml *xml, const nl_profile *profile)
{
    nl_spots list = nl_positions_list(profile);
    NL_EACH (const nl_spot, spot, list.items, list.count) {
        nl_xml_start(xml, "position");
        nl_add_position(&xml->value, profile, *spot);
        nl_xml_attribute(xml, "text");
        nl_xml_integer_attribute(xml, "node", spot->node);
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
        if (!isnan(efficiency.transfer)) {
            write_fraction(xml, "serialisation", efficiency.serialisation);
            write_fraction(xml, "transfer", efficiency.transfer);
        }
        nl_xml_end(xml);
    }
}

static void write_waiting(nl_xml *xml, const nl_profile *profile)
{
    nl_waiting run = nl_run_waiting(profile);
    nl_xml_start(xml, "waiting");
    nl_xml_add_real(xml, round(run.caused_ns));
    nl_xml_figures(xml, "caused");
    nl_xml_add_real(xml, run.transfer_ns);
    nl_xml_figures(xml, "transfer");
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        double caused_ns = round(nl_node_waiting(profile, &profile->nodes.items[i]).caused_ns);
        if (caused_ns == 0)
            continue;
        nl_xml_next_group(xml);
        nl_xml_add_integer(xml, i);
        nl_xml_add_real(xml, caused_ns);
    }
    if (xml->value.count)
        nl_xml_figures(xml, "values");
    nl_xml_end(xml);
}

static void write_locality(nl_xml *xml, const nl_profile *profile)
{
    nl_volume share = nl_share_within_hosts(profile);
    if (isnan(share.messages))
        return;
    nl_xml_start(xml, "locality");
    write_fraction(xml, "messages", share.messages);
    if (!isnan(share.bytes))
        write_fraction(xml, "bytes", share.bytes);
    nl_xml_end(xml);
}

static void write_spikes(nl_xml *xml, const nl_profile *profile, uint32_t index)
{
    nl_step_series series = nl_step_series_of(profile, &profile->nodes.items[index]);
    nl_xml_start(xml, "spikes");
    nl_xml_integer_attribute(xml, "node", index);
    for (uint32_t bin = 0; bin < series.bin_count; bin++)
        if (nl_spike_ns(&series, bin) > 0)
            nl_xml_add_integer(xml, series.bins[bin].max_step);
    nl_xml_figures(xml, "steps");
    nl_xml_end(xml);
}

void nl_write_page_notes(nl_xml *xml, const nl_profile *profile)
{
    nl_xml_start(xml, "page");
    if (isfinite(nl_profile_mpi_share(profile)))
        write_fraction(xml, "in-mpi", nl_profile_mpi_share(profile));
    nl_string warnings = {0};
    nl_warnings(&warnings, profile);
    write_lines(xml, "warning", &warnings);
    nl_string hang = {0};
    nl_add_hang(&hang, profile);
    write_lines(xml, "stuck", &hang);
    write_locality(xml, profile);
    write_findings(xml, profile);
    write_positions(xml, profile);
    if (nl_profile_knows_mpi(profile))
        write_efficiencies(xml, profile);
    if (nl_profile_knows_waiting(profile))
        write_waiting(xml, profile);
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (profile->nodes.items[i].steps.count)
            write_spikes(xml, profile, i);
    nl_xml_end(xml);
}

void nl_write_diff_notes(nl_xml *xml, const nl_profile *old, const nl_profile *new)
{
    nl_xml_start(xml, "page");
    nl_string caveats = {0};
    nl_add_caveats(&caveats, old, new);
    write_lines(xml, "warning", &caveats);
    nl_xml_end(xml);
}
