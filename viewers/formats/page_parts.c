/* The elements that the pages of a profile, a comparison and a scaling study share. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/write_values.h"
#include "profile/path.h"
#include "tables/all.h"
#include "viewers/formats/page.h"

void nl_page_lines(nl_xml *xml, const char *element, nl_string *lines)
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

void nl_page_finding(nl_xml *xml, nl_string *sentence, nl_mentions *mentions)
{
    nl_xml_start(xml, "finding");
    uint32_t written = 0;
    NL_EACH (const nl_mention, mention, mentions->items, mentions->count) {
        write_part(xml, sentence, written, mention->bytes.first, NL_NONE);
        written = mention->bytes.first + mention->bytes.count;
        write_part(xml, sentence, mention->bytes.first, written, mention->node);
    }
    write_part(xml, sentence, written, sentence->count, NL_NONE);
    nl_xml_end(xml);
    xml->failed |= sentence->failed || mentions->failed;
    free(sentence->items);
    free(mentions->items);
}

void nl_page_fraction(nl_xml *xml, const char *name, double value)
{
    if (!isfinite(value))
        return;
    nl_xml_add_real(xml, value);
    nl_xml_figures(xml, name);
}

void nl_page_efficiency(nl_xml *xml, const nl_efficiency *efficiency)
{
    nl_page_fraction(xml, "load-balance", efficiency->load_balance);
    nl_page_fraction(xml, "communication", efficiency->communication);
    nl_page_fraction(xml, "parallel", efficiency->parallel);
    nl_page_fraction(xml, "serialisation", efficiency->serialisation);
    nl_page_fraction(xml, "transfer", efficiency->transfer);
}

void nl_page_activities(nl_xml *xml, const nl_profile *profile)
{
    for (uint32_t i = 0; i < profile->names.count; i++) {
        nl_meaning meaning = profile->names.items[i].meaning;
        if (meaning.activity == NL_COMPUTE)
            continue;
        bool name_says_it = meaning.call != NL_NO_CALL && meaning.call != NL_SYNC_BARRIER;
        bool is_wait = meaning.category == NL_OF_WAITS && meaning.activity == NL_IN_MPI;
        const char *label = nl_activity_labels[meaning.activity];
        nl_xml_start(xml, "activity");
        nl_xml_name_key(xml, profile, i);
        nl_xml_text_attribute(xml, "is", nl_activity_words[meaning.activity]);
        nl_xml_text_attribute(xml, "label", is_wait ? "waiting" : label);
        nl_xml_text_attribute(xml, "tag", name_says_it ? "" : is_wait ? "wait" : label);
        nl_xml_end(xml);
    }
}

void nl_page_share(nl_xml *xml, nl_share share)
{
    nl_xml_start(xml, "share");
    nl_xml_text_attribute(xml, "is", share.word);
    nl_xml_text_attribute(xml, "label", share.label);
    nl_page_fraction(xml, "ns", round(share.ns));
    nl_xml_text_attribute(xml, "estimate", share.is_estimate ? "true" : "");
    nl_xml_end(xml);
}

void nl_page_split(nl_xml *xml, const nl_split *split)
{
    for (int activity = 0; activity < NL_ACTIVITIES; activity++) {
        bool may_be_mpi = activity == NL_COMPUTE && isnan(split->ns[NL_IN_MPI]);
        if (split->ns[activity] > 0)
            nl_page_share(xml, (nl_share){.word = nl_activity_words[activity],
                                          .label = may_be_mpi ? "compute or MPI" : nl_activity_labels[activity],
                                          .ns = split->ns[activity],
                                          .is_estimate = activity >= NL_BLOCKED});
    }
}

void nl_xml_node(nl_xml *xml, const nl_profile *profile, const nl_node *node)
{
    nl_xml_start(xml, "node");
    nl_xml_integer_attribute(xml, "depth", node->depth);
    nl_xml_name(xml, profile, node->name);
    nl_path_add_hash(&xml->value, node->hash);
    nl_xml_figures(xml, "hash");
    NL_EACH_NODE_TABLE (table)
        (*table)->write(xml, profile, node);
    nl_xml_end(xml);
}

void nl_page_shape(nl_xml *xml, const nl_view *view, void (*write_figures)(nl_xml *, const nl_view *, uint32_t node))
{
    const nl_profile *shape = view->profile;
    nl_xml_start(xml, "nodes");
    nl_xml_integer_attribute(xml, "count", shape->nodes.count);
    for (uint32_t i = 0; i < shape->nodes.count; i++) {
        const nl_node *node = &shape->nodes.items[i];
        nl_xml_start(xml, "node");
        nl_xml_integer_attribute(xml, "depth", node->depth);
        nl_xml_name(xml, shape, node->name);
        nl_path_add_hash(&xml->value, node->hash);
        nl_xml_figures(xml, "hash");
        write_figures(xml, view, i);
        nl_xml_end(xml);
    }
    nl_xml_end(xml);
}
