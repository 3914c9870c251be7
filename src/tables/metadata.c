#include "tables/metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/query.h"
#include "tables/table.h"

/* These words are part of the XML format. */
const char *const nl_metadata_words[] = {
    [NL_META_PROGRAM] = "program",
    [NL_META_SCRIPT] = "script",
    [NL_META_LOGIN] = "user",
    [NL_META_JOB] = "job",
    [NL_META_ACCOUNT] = "account",
    [NL_META_MPI] = "mpi",
    [NL_META_HOST] = "host",
    [NL_META_CPUS] = "cpus",
    [NL_META_USER] = "metadata",
    [NL_META_SOURCE] = "source",
    [NL_META_PAIR_COST] = "pair-cost",
    [NL_META_THREADS] = "omp-threads",
    [NL_META_SAMPLED] = "sampled",
    [NL_META_ENDING] = "ending",
    [NL_META_FIRST_FAILURE] = "first-failure",
    [NL_META_LAST_SAVE] = "last-save",
    [NL_WARNING_CROSSED_END] = "crossed-end",
    [NL_WARNING_NOT_OPEN] = "not-open",
    [NL_WARNING_UNKNOWN_ID] = "unknown-id",
    [NL_WARNING_BAD_AMOUNT] = "bad-amount",
    [NL_WARNING_NOT_PAUSED] = "not-paused",
    [NL_WARNING_BAD_PLACE] = "bad-place",
    [NL_WARNING_THREAD_EXIT] = "thread-exit",
    [NL_WARNING_TOO_DEEP] = "too-deep",
    [NL_WARNING_TOO_MANY] = "too-many",
    [NL_WARNING_NO_MEMORY] = "no-memory",
    [NL_WARNING_TOO_MANY_STACKS] = "too-many-stacks",
    [NL_WARNING_TOO_MANY_FILES] = "too-many-files",
    [NL_WARNING_NOT_SAMPLED] = "not-sampled",
    [NL_WARNING_UNKNOWN_PYTHON] = "unknown-python",
    [NL_WARNING_PYTHON_HOOKS] = "python-hooks",
    [NL_WARNING_GREENLETS] = "greenlets",
    [NL_WARNING_UNHOOKED_THREADS] = "unhooked-threads",
    [NL_WARNING_OPENMP_GONE] = "openmp-gone",
    [NL_WARNING_SPOOL_FULL] = "spool-full",
    [NL_WARNING_LATER_WORD] = "later-word",
    [NL_WARNING_NO_MATCH] = "no-match",
};

const nl_metadata *nl_metadata_find(const nl_profile *profile, nl_metadata_kind kind, int32_t rank)
{
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count)
        if (entry->kind == kind && (rank < 0 || nl_ranks_has(nl_ranks_of(profile, entry->ranks), rank)))
            return entry;
    return NULL;
}

double nl_metadata_number(const nl_profile *profile, nl_text subject_or_detail)
{
    const char *text = nl_text_of(profile, subject_or_detail);
    nl_u128 number;
    return nl_text_scan_integer(&text, &number) && !*text ? (double)number : 0;
}

bool nl_profile_is_unfinished(const nl_profile *profile)
{
    const nl_metadata *source = nl_metadata_find(profile, NL_META_SOURCE, -1);
    return source && nl_text_starts(nl_text_of(profile, source->subject), NL_SPOOL_SOURCE);
}

const nl_metadata *nl_profile_stale_ranks(const nl_profile *profile)
{
    const double nearly_all = 0.95;
    const nl_metadata *saved = nl_metadata_find(profile, NL_META_LAST_SAVE, -1);
    return saved && nl_metadata_number(profile, saved->detail) < nearly_all * nl_profile_run_ns(profile) ? saved : NULL;
}

bool nl_profile_was_ended_by(const nl_profile *profile, nl_ending_cause cause)
{
    const nl_metadata *ending = nl_metadata_find(profile, NL_META_ENDING, -1);
    return ending && strcmp(nl_text_of(profile, ending->subject), nl_ending_words[cause]) == 0;
}

uint32_t nl_profile_hosts(const nl_profile *profile)
{
    uint32_t hosts = 0;
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count)
        hosts += entry->kind == NL_META_HOST;
    return hosts;
}

void nl_metadata_add(nl_profile *profile, nl_metadata_kind kind, const char *subject, const char *detail,
                     uint64_t count, nl_span ranks)
{
    nl_metadata entry = {.kind = kind, .count = count, .ranks = ranks};
    entry.subject = nl_profile_add_text(profile, subject);
    entry.detail = nl_profile_add_text(profile, detail);
    NL_APPEND(&profile->metadata, entry);
}

void nl_warn_of_later_word(nl_profile *profile, const char *name, const char *word, const char *outcome)
{
    char subject[80];
    snprintf(subject, sizeof subject, "%s=\"%.60s\"", name, word);
    nl_metadata *last = profile->metadata.count ? &profile->metadata.items[profile->metadata.count - 1] : NULL;
    if (last && last->kind == NL_WARNING_LATER_WORD && strcmp(nl_text_of(profile, last->subject), subject) == 0) {
        last->count++;
        return;
    }
    nl_metadata_add(profile, NL_WARNING_LATER_WORD, subject, outcome, 1, profile->about.ranks);
}

/* The cap applies to each group. */
static int compare_groups(const nl_profile *profile, const nl_metadata *a, const nl_metadata *b)
{
    bool goes_by_subject = a->kind == NL_META_USER || a->kind == NL_META_HOST || a->kind == NL_META_CPUS;
    if (a->kind != b->kind || !goes_by_subject)
        return NL_COMPARE(a->kind, b->kind);
    return strcmp(nl_text_of(profile, a->subject), nl_text_of(profile, b->subject));
}

static int compare_entries(const void *left, const void *right, void *profile)
{
    const nl_metadata *a = left, *b = right;
    int order = compare_groups(profile, a, b);
    if (!order)
        order = a->is_rest - b->is_rest;
    if (!order)
        order = strcmp(nl_text_of(profile, a->subject), nl_text_of(profile, b->subject));
    return order ? order : strcmp(nl_text_of(profile, a->detail), nl_text_of(profile, b->detail));
}

static void join(nl_profile *profile, nl_metadata *into, const nl_metadata *from)
{
    nl_ranges scratch = {0};
    nl_span both = nl_ranks_union(&scratch, nl_ranks_of(profile, into->ranks), nl_ranks_of(profile, from->ranks));
    into->ranks = nl_ranks_copy(&profile->ranges, nl_ranks_in(&scratch, both));
    into->count += from->count;
    profile->ranges.failed |= scratch.failed;
    free(scratch.items);
}

void nl_metadata_tidy(nl_profile *profile)
{
    if (!profile->metadata.count)
        return;
    nl_metadata *metadata = profile->metadata.items;
    qsort_r(metadata, profile->metadata.count, sizeof *metadata, compare_entries, profile);
    uint32_t kept = 1, in_group = 1;
    for (uint32_t i = 1; i < profile->metadata.count; i++) {
        nl_metadata entry = metadata[i], *last = &metadata[kept - 1];
        bool same_group = compare_groups(profile, last, &entry) == 0;
        bool keeps_largest = same_group && entry.kind == NL_META_PAIR_COST; /* which the cap might drop */
        if (keeps_largest && nl_metadata_number(profile, entry.subject) > nl_metadata_number(profile, last->subject))
            last->subject = entry.subject;
        if (keeps_largest || (same_group && (last->is_rest || compare_entries(last, &entry, profile) == 0))) {
            join(profile, last, &entry);
            continue;
        }
        in_group = same_group ? in_group + 1 : 1;
        if (in_group > NL_MAX_DISTINCT_TEXTS) {
            entry.is_rest = true;
            entry.subject = entry.kind == NL_META_USER ? entry.subject : 0;
            entry.detail = 0;
        }
        metadata[kept++] = entry;
    }
    profile->metadata.count = kept;
}

static void add_warning(nl_profile *profile, const nl_name_table *name_table, const nl_recorded_warning *warning)
{
    nl_metadata_kind kind = (nl_metadata_kind)(warning->key >> 32 & 0xff);
    int32_t subject_id = (int32_t)warning->key, detail_id = (int32_t)(warning->key >> 32) >> 8;
    uint64_t count = nl_atomic_load(&warning->count);
    if (!count || kind < NL_FIRST_WARNING || kind >= NL_METADATA_KINDS)
        return;
    const char *subject = kind == NL_WARNING_BAD_AMOUNT ? nl_name_table_metric_text(name_table, subject_id)
                                                        : nl_name_table_id_text(name_table, subject_id);
    char number[16];
    if (kind == NL_WARNING_NOT_SAMPLED)
        subject = nl_sampling_gap_words[(uint32_t)subject_id % NL_SAMPLING_GAPS];
    if (kind == NL_WARNING_UNKNOWN_ID) {
        snprintf(number, sizeof number, "%d", subject_id);
        subject = detail_id ? number : ""; /* the detail, the open event, is missing only past the cap on warnings */
    }
    nl_metadata_add(profile, kind, subject, nl_name_table_id_text(name_table, detail_id), count, profile->about.ranks);
}

static void snapshot(nl_decoded *decoded)
{
    nl_profile *profile = decoded->builder.profile;
    int spool_fault = decoded->recording->spool_fault;
    if (spool_fault)
        nl_metadata_add(profile, NL_WARNING_SPOOL_FULL, strerror(spool_fault), "", 1, profile->about.ranks);
    for (uint32_t i = 0; i < decoded->name_table.metadata.count; i++) {
        const nl_text_record *record = decoded->name_table.metadata.items[i];
        nl_metadata_add(profile, (nl_metadata_kind)record->id, nl_record_text(record, 0), nl_record_text(record, 1), 0,
                        profile->about.ranks);
    }
    for (nl_entries each = {.kind = NL_WARNINGS}; nl_decoded_next(decoded, &each);)
        add_warning(profile, &decoded->name_table, each.entry);
}

/* `ranks` is a set in `out`. */
static void copy_entry(nl_profile *out, const nl_profile *from, const nl_metadata *entry, nl_span ranks)
{
    nl_metadata copy = *entry;
    copy.subject = nl_profile_add_text(out, nl_text_of(from, entry->subject));
    copy.detail = nl_profile_add_text(out, nl_text_of(from, entry->detail));
    copy.ranks = ranks;
    NL_APPEND(&out->metadata, copy);
}

static void copy_all(nl_profile *out, const nl_profile *from)
{
    NL_EACH (const nl_metadata, entry, from->metadata.items, from->metadata.count)
        copy_entry(out, from, entry, nl_ranks_copy(&out->ranges, nl_ranks_of(from, entry->ranks)));
}

static void merge(nl_profile *out, const nl_source *a, const nl_source *b)
{
    copy_all(out, a->profile);
    copy_all(out, b->profile);
    nl_metadata_tidy(out);
}

/* An entry with a count keeps all its ranks, since that is theirs together. */
static void cut(nl_profile *out, const nl_source *source, int32_t rank)
{
    const nl_profile *from = source->profile;
    NL_EACH (const nl_metadata, entry, from->metadata.items, from->metadata.count) {
        nl_ranks ranks = nl_ranks_of(from, entry->ranks);
        if (nl_ranks_has(ranks, rank))
            copy_entry(out, from, entry, entry->count ? nl_ranks_copy(&out->ranges, ranks) : out->about.ranks);
    }
}

static void renumber(nl_profile *profile, const nl_numbering *plan)
{
    NL_EACH (nl_metadata, entry, profile->metadata.items, profile->metadata.count)
        nl_move_set(plan, &entry->ranks);
}

static void finish(nl_profile *profile, const uint32_t *new_name)
{
    (void)new_name;
    nl_metadata_tidy(profile);
}

static void write_xml(nl_xml *xml, const nl_profile *profile)
{
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count) {
        nl_xml_start(xml, "fact");
        nl_xml_text_attribute(xml, "kind", nl_metadata_words[entry->kind]);
        nl_xml_text_attribute(xml, "name", nl_text_of(profile, entry->subject));
        nl_xml_text_attribute(xml, "value", nl_text_of(profile, entry->detail));
        nl_xml_text_attribute(xml, "rest", entry->is_rest ? "true" : "");
        if (entry->count)
            nl_xml_integer_attribute(xml, "count", entry->count);
        nl_xml_ranks(xml, "ranks", profile, entry->ranks);
        nl_xml_end(xml);
    }
}

static bool read_entry(nl_xml_input *xml)
{
    nl_profile *profile = xml->profile;
    int kind = nl_values_word(nl_values_of(xml, "kind").at, nl_metadata_words, NL_METADATA_KINDS);
    if (kind == NL_METADATA_KINDS) {
        nl_warn_of_later_word(xml->profile, "kind", nl_values_of(xml, "kind").at,
                              "left out a fact or a warning of that kind");
        return !nl_values_failed(xml);
    }
    uint64_t count = nl_values_if_any(xml, "count").at ? (uint64_t)nl_values_one(xml, "count", UINT64_MAX) : 0;
    nl_values_of(xml, "ranks");
    nl_span ranks = nl_values_ranks(xml, "ranks");
    if (!NL_VALUES_HAVE_ROOM(xml, metadata))
        return false;
    nl_metadata_add(profile, (nl_metadata_kind)kind, nl_values_text(xml, "name", 0), nl_values_text(xml, "value", 1),
                    count, ranks);
    profile->metadata.items[profile->metadata.count - 1].is_rest = strcmp(nl_values_text(xml, "rest", 0), "true") == 0;
    return !nl_values_failed(xml);
}

static const nl_element elements[] = {{.parent = "run", .name = "fact", .start = read_entry}, {0}};

const nl_run_table nl_metadata_table = {.snapshot = snapshot,
                                        .merge = merge,
                                        .cut = cut,
                                        .renumber = renumber,
                                        .finish = finish,
                                        .write = write_xml,
                                        .elements = elements};
