#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/messages.h"
#include "analysis/step_causes.h"
#include "analysis/waiting.h"
#include "io/write_values.h"
#include "profile/numbered.h"
#include "profile/query.h"
#include "transform/regroup.h"
#include "viewers/formats/page.h"
#include "viewers/options/chains.h"
#include "viewers/wording/ending.h"
#include "viewers/wording/findings.h"
#include "viewers/wording/hang.h"
#include "viewers/wording/positions.h"
#include "viewers/wording/sources.h"
#include "viewers/wording/warnings.h"

#define PASSED_OVER 0.02 /* of a link's time, at most, is not in the next */

static uint32_t shown_index(const nl_page_tree *tree, uint32_t index)
{
    return tree->shown_index ? tree->shown_index[index] : index;
}

static void write_findings(nl_xml *xml, const nl_page_tree *tree, const nl_findings *findings)
{
    for (uint32_t i = 0; i < findings->list.count; i++) {
        nl_string sentence = {0};
        nl_mentions mentions = {0};
        nl_add_finding(&sentence, &mentions, tree->whole, findings, i);
        NL_EACH (nl_mention, mention, mentions.items, mentions.count)
            mention->node = shown_index(tree, mention->node);
        nl_page_finding(xml, &sentence, &mentions);
    }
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

static void write_efficiencies(nl_xml *xml, const nl_profile *profile)
{
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_efficiency efficiency;
        if (!nl_node_efficiency(profile, &profile->nodes.items[i], &efficiency))
            continue;
        nl_xml_start(xml, "efficiency");
        nl_xml_integer_attribute(xml, "node", i);
        nl_page_efficiency(xml, &efficiency);
        nl_xml_end(xml);
    }
}

/* The activities that single paths tell apart. The run as a whole may know more, from the kernel's totals. */
static void write_path_activities(nl_xml *xml, const nl_profile *profile, const nl_shares *shares)
{
    bool has_wall_samples = nl_profile_has_wall_samples(profile);
    bool is_held[NL_ACTIVITIES] = {
        [NL_COMPUTE] = true, [NL_BLOCKED] = has_wall_samples, [NL_NO_CORE] = has_wall_samples};
    NL_EACH (const nl_name, name, profile->names.items, profile->names.count)
        is_held[name->meaning.activity] = true;
    NL_EACH (const nl_activity_time, time, profile->activities.items, profile->activities.count)
        is_held[time->activity] = true;
    nl_xml_start(xml, "path-activities");
    nl_xml_text_attribute(xml, "caveat", has_wall_samples ? "" : "Here compute includes blocked and no core");
    for (int activity = 0; activity < NL_ACTIVITIES; activity++) {
        nl_share own = {.word = nl_activity_words[activity],
                        .label = nl_activity_labels[activity],
                        .ns = NAN,
                        .is_estimate = nl_activity_is_estimate(profile, activity)};
        NL_EACH (const nl_share, share, shares->items, shares->count)
            own.label = strcmp(share->word, own.word) == 0 ? share->label : own.label;
        if (is_held[activity])
            nl_page_share(xml, own);
    }
    nl_xml_end(xml);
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
        nl_split caused = nl_caused_by_activity(profile, (nl_span){.first = i, .count = 1});
        for (int activity = 0; activity < NL_ACTIVITIES; activity++) {
            if (round(caused.ns[activity]) == 0)
                continue;
            nl_xml_next_group(xml);
            nl_xml_add_integer(xml, i);
            nl_xml_add_integer(xml, activity);
            nl_xml_add_real(xml, round(caused.ns[activity]));
        }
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
    nl_page_fraction(xml, "messages", share.messages);
    nl_page_fraction(xml, "bytes", share.bytes);
    nl_xml_end(xml);
}

static void write_spikes(nl_xml *xml, const nl_page_tree *tree, const nl_own_code *code, uint32_t index)
{
    nl_step_map map;
    nl_step_map_make(&map, tree->whole, index);
    double spike_ns[NL_MOST_STEP_BINS];
    nl_find_spike_times(&map.series, spike_ns);
    nl_xml_start(xml, "spikes");
    nl_xml_integer_attribute(xml, "node", shown_index(tree, index));
    for (uint32_t bin = 0; bin < map.series.bin_count; bin++) {
        if (spike_ns[bin] == 0)
            continue;
        nl_step_cause cause = nl_cause_of_bin(&map, code, bin);
        nl_xml_start(xml, "spike");
        nl_xml_integer_attribute(xml, "step", map.series.bins[bin].max_step);
        if (cause.node != NL_NONE)
            nl_xml_integer_attribute(xml, "node", shown_index(tree, cause.node));
        if (cause.rank >= 0)
            nl_xml_integer_attribute(xml, "rank", (uint32_t)cause.rank);
        nl_xml_end(xml);
        xml->failed |= cause.failed;
    }
    nl_xml_end(xml);
}

static void write_chains(nl_xml *xml, const nl_profile *profile)
{
    for (uint32_t i = 0; i < profile->nodes.count; i++)
        if (nl_is_passed_over(profile, i,
                              PASSED_OVER * nl_node_mean(profile, &profile->nodes.items[i], NL_THREAD_TIME)))
            nl_xml_add_integer(xml, i);
    if (xml->value.count)
        nl_xml_figures(xml, "passed-over");
}

/* Its members, as spans of nodes from the first of each to before its end. */
static void write_numbered_set(nl_xml *xml, const nl_profile *profile, const uint32_t *members, uint32_t count)
{
    nl_string pattern = {0};
    nl_add_name_pattern(&pattern, profile, *members);
    nl_xml_start(xml, "numbered");
    nl_xml_text_attribute(xml, "pattern", nl_string_text(&pattern));
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || members[i] != members[i - 1] + profile->nodes.items[members[i - 1]].descendants + 1) {
            nl_xml_next_group(xml);
            nl_xml_add_integer(xml, members[i]);
        }
        uint32_t end = members[i] + profile->nodes.items[members[i]].descendants + 1;
        if (i + 1 == count || members[i + 1] != end)
            nl_xml_add_integer(xml, end);
    }
    nl_xml_figures(xml, "nodes");
    nl_xml_end(xml);
    xml->failed |= pattern.failed;
    free(pattern.items);
}

static void write_numbered(nl_xml *xml, const nl_profile *profile)
{
    nl_numbered numbered = nl_numbered_find(profile);
    NL_EACH (const nl_numbered_set, set, numbered.sets.items, numbered.sets.count)
        write_numbered_set(xml, profile, numbered.nodes.items + set->members.first, set->members.count);
    xml->failed |= !nl_numbered_free(&numbered);
}

static void write_limits(nl_xml *xml)
{
    nl_xml_start(xml, "limits");
    nl_page_fraction(xml, "uneven-ratio", NL_UNEVEN_RATIO);
    nl_page_fraction(xml, "uneven-share", NL_UNEVEN_SHARE);
    nl_xml_end(xml);
}

void nl_page_notes_of(nl_xml *xml, const nl_page_tree *tree, const nl_findings *findings)
{
    const nl_profile *profile = tree->shown;
    write_chains(xml, profile);
    nl_page_fraction(xml, "thread-efficiency", nl_thread_efficiency(profile));
    nl_xml_text_attribute(xml, "efficiency-caveat", nl_efficiencies_mislead(profile) ? NL_EFFICIENCIES_MISLEAD : "");
    nl_shares shares = nl_run_shares(profile);
    NL_EACH (const nl_share, share, shares.items, shares.count)
        nl_page_share(xml, *share);
    write_path_activities(xml, profile, &shares);
    nl_page_activities(xml, profile);
    write_limits(xml);
    nl_string ending = {0};
    nl_add_ending(&ending, profile);
    nl_page_lines(xml, "ending", &ending);
    nl_string warnings = {0};
    nl_warnings(&warnings, tree->whole);
    nl_add_lack_of_names(&warnings, tree->whole);
    nl_page_lines(xml, "warning", &warnings);
    nl_string hang = {0};
    nl_add_hang(&hang, profile);
    nl_page_lines(xml, "stuck", &hang);
    write_locality(xml, profile);
    write_findings(xml, tree, findings);
    nl_page_hot_lines(xml, profile);
    nl_page_memory(xml, profile);
    write_positions(xml, profile);
    write_numbered(xml, profile);
    if (nl_profile_knows_mpi(profile))
        write_efficiencies(xml, profile);
    if (nl_profile_knows_waiting(profile))
        write_waiting(xml, profile);
    for (uint32_t i = 0; i < tree->whole->nodes.count; i++)
        if (tree->whole->nodes.items[i].steps.count)
            write_spikes(xml, tree, &findings->code, i);
}

void nl_write_page_notes(nl_xml *xml, const nl_view *view, const nl_findings *findings)
{
    const nl_profile *profile = view->profile;
    nl_xml_start(xml, "page");
    if (nl_profile_has_functions(profile))
        nl_xml_text_attribute(xml, "frames", view->all_frames ? "all" : "own");
    nl_page_notes_of(xml, &(nl_page_tree){.whole = profile, .shown = profile}, findings);
    nl_page_sources(xml, view);
    if (nl_has_runtime_insides(profile))
        nl_page_own_code(xml, profile, findings);
    nl_xml_end(xml);
}
