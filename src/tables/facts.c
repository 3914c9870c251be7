#include "tables/facts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "profile/query.h"
#include "tables/table.h"

void nl_facts_add(nl_profile *profile, nl_fact_kind kind, const char *subject, const char *detail, uint64_t count,
                  nl_span ranks)
{
    nl_fact fact = {.kind = kind, .count = count, .ranks = ranks};
    fact.subject = nl_profile_add_text(profile, subject);
    fact.detail = nl_profile_add_text(profile, detail);
    NL_APPEND(&profile->facts, fact);
}

/* The cap applies to each group. */
static int compare_groups(const nl_profile *profile, const nl_fact *a, const nl_fact *b)
{
    bool goes_by_subject = a->kind == NL_FACT_METADATA || a->kind == NL_FACT_HOST || a->kind == NL_FACT_CPUS;
    if (a->kind != b->kind || !goes_by_subject)
        return NL_COMPARE(a->kind, b->kind);
    return strcmp(nl_text_of(profile, a->subject), nl_text_of(profile, b->subject));
}

static int compare_facts(const void *left, const void *right, void *profile)
{
    const nl_fact *a = left, *b = right;
    int order = compare_groups(profile, a, b);
    if (!order)
        order = a->is_rest - b->is_rest;
    if (!order)
        order = strcmp(nl_text_of(profile, a->subject), nl_text_of(profile, b->subject));
    return order ? order : strcmp(nl_text_of(profile, a->detail), nl_text_of(profile, b->detail));
}

static void join(nl_profile *profile, nl_fact *into, const nl_fact *from)
{
    nl_ranges scratch = {0};
    nl_span both = nl_ranks_union(&scratch, nl_ranks_of(profile, into->ranks), nl_ranks_of(profile, from->ranks));
    into->ranks = nl_ranks_copy(&profile->ranges, nl_ranks_in(&scratch, both));
    into->count += from->count;
    profile->ranges.failed |= scratch.failed;
    free(scratch.items);
}

void nl_facts_tidy(nl_profile *profile)
{
    if (!profile->facts.count)
        return;
    nl_fact *facts = profile->facts.items;
    qsort_r(facts, profile->facts.count, sizeof *facts, compare_facts, profile);
    uint32_t kept = 1, in_group = 1;
    for (uint32_t i = 1; i < profile->facts.count; i++) {
        nl_fact fact = facts[i], *last = &facts[kept - 1];
        bool same_group = compare_groups(profile, last, &fact) == 0;
        bool keeps_largest = same_group && fact.kind == NL_FACT_PAIR_COST; /* which the cap might drop */
        if (keeps_largest && nl_fact_number(profile, &fact) > nl_fact_number(profile, last))
            last->subject = fact.subject;
        if (keeps_largest || (same_group && (last->is_rest || compare_facts(last, &fact, profile) == 0))) {
            join(profile, last, &fact);
            continue;
        }
        in_group = same_group ? in_group + 1 : 1;
        if (in_group > NL_MAX_DISTINCT_FACTS) {
            fact.is_rest = true;
            fact.subject = fact.kind == NL_FACT_METADATA ? fact.subject : 0;
            fact.detail = 0;
        }
        facts[kept++] = fact;
    }
    profile->facts.count = kept;
}

static void add_note(nl_profile *profile, const nl_glossary *glossary, const nl_note *note)
{
    nl_fact_kind kind = (nl_fact_kind)(note->key >> 32 & 0xff);
    int32_t subject_id = (int32_t)note->key, detail_id = (int32_t)(note->key >> 32) >> 8;
    uint64_t count = nl_atomic_load(&note->count);
    if (!count || kind < NL_FIRST_WARNING || kind >= NL_FACT_KINDS)
        return;
    const char *subject = kind == NL_FACT_BAD_AMOUNT ? nl_glossary_metric_text(glossary, subject_id)
                                                     : nl_glossary_id_text(glossary, subject_id);
    char number[16];
    if (kind == NL_FACT_UNKNOWN_ID) {
        snprintf(number, sizeof number, "%d", subject_id);
        subject = detail_id ? number : ""; /* the detail, the open event, is missing only past the cap on notes */
    }
    nl_facts_add(profile, kind, subject, nl_glossary_id_text(glossary, detail_id), count, profile->about.ranks);
}

static void snapshot(nl_reading *reading)
{
    nl_profile *profile = reading->draft.profile;
    int spool_fault = reading->recording->spool_fault;
    if (spool_fault)
        nl_facts_add(profile, NL_FACT_SPOOL_FULL, strerror(spool_fault), "", 1, profile->about.ranks);
    for (uint32_t i = 0; i < reading->glossary.facts.count; i++) {
        const nl_text_record *record = reading->glossary.facts.items[i];
        nl_facts_add(profile, (nl_fact_kind)record->id, nl_record_text(record, 0), nl_record_text(record, 1), 0,
                     profile->about.ranks);
    }
    for (nl_entries each = {.kind = NL_NOTES}; nl_reading_next(reading, &each);)
        add_note(profile, &reading->glossary, each.entry);
}

/* `ranks` is a set in `out`. */
static void copy_fact(nl_profile *out, const nl_profile *from, const nl_fact *fact, nl_span ranks)
{
    nl_fact copy = *fact;
    copy.subject = nl_profile_add_text(out, nl_text_of(from, fact->subject));
    copy.detail = nl_profile_add_text(out, nl_text_of(from, fact->detail));
    copy.ranks = ranks;
    NL_APPEND(&out->facts, copy);
}

static void copy_all(nl_profile *out, const nl_profile *from)
{
    NL_EACH (const nl_fact, fact, from->facts.items, from->facts.count)
        copy_fact(out, from, fact, nl_ranks_copy(&out->ranges, nl_ranks_of(from, fact->ranks)));
}

static void merge(nl_profile *out, const nl_source *a, const nl_source *b)
{
    copy_all(out, a->profile);
    copy_all(out, b->profile);
    nl_facts_tidy(out);
}

/* A warning keeps all its ranks, since its count is theirs together. */
static void cut(nl_profile *out, const nl_source *source, int32_t rank)
{
    const nl_profile *from = source->profile;
    NL_EACH (const nl_fact, fact, from->facts.items, from->facts.count) {
        nl_ranks ranks = nl_ranks_of(from, fact->ranks);
        bool is_warning = fact->kind >= NL_FIRST_WARNING;
        if (nl_ranks_has(ranks, rank))
            copy_fact(out, from, fact, is_warning ? nl_ranks_copy(&out->ranges, ranks) : out->about.ranks);
    }
}

static void drop(nl_profile *profile, nl_ranks ranks)
{
    (void)profile, (void)ranks;
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_fact, fact, profile->facts.items, profile->facts.count)
        nl_move_set(plan, &fact->ranks);
}

static void finish(nl_profile *profile, const uint32_t *new_name)
{
    (void)new_name;
    nl_facts_tidy(profile);
}

static void write_xml(nl_xml *xml, const nl_profile *profile)
{
    NL_EACH (const nl_fact, fact, profile->facts.items, profile->facts.count) {
        nl_xml_start(xml, "fact");
        nl_xml_text_attribute(xml, "kind", nl_fact_words[fact->kind]);
        nl_xml_text_attribute(xml, "name", nl_text_of(profile, fact->subject));
        nl_xml_text_attribute(xml, "value", nl_text_of(profile, fact->detail));
        nl_xml_text_attribute(xml, "rest", fact->is_rest ? "true" : "");
        if (fact->count)
            nl_xml_integer_attribute(xml, "count", fact->count);
        nl_xml_ranks(xml, "ranks", profile, fact->ranks);
        nl_xml_end(xml);
    }
}

static bool read_fact(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    int kind = nl_values_word(nl_values_of(xml, "kind").at, nl_fact_words, NL_FACT_KINDS);
    if (kind == NL_FACT_KINDS) {
        nl_values_note_later(xml, "kind", nl_values_of(xml, "kind").at, "left out a fact or a warning of that kind");
        return !nl_values_failed(xml);
    }
    uint64_t count = nl_values_if_any(xml, "count").at ? (uint64_t)nl_values_one(xml, "count", UINT64_MAX) : 0;
    nl_values_of(xml, "ranks");
    nl_span ranks = nl_values_ranks(xml, "ranks");
    if (!NL_VALUES_HAVE_ROOM(xml, facts))
        return false;
    nl_facts_add(profile, (nl_fact_kind)kind, nl_values_text(xml, "name", 0), nl_values_text(xml, "value", 1), count,
                 ranks);
    profile->facts.items[profile->facts.count - 1].is_rest = strcmp(nl_values_text(xml, "rest", 0), "true") == 0;
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "run", .name = "fact", .start = read_fact}, {0}};

NL_RUN_TABLE(facts);
