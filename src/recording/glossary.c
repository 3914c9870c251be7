#include "recording/glossary.h"

#include <stdlib.h>
#include <string.h>

bool nl_fail_damaged(nl_error *error)
{
    return nl_fail(error, NESTLOG_ERROR_FILE, "the recording is damaged");
}

const char *nl_record_text(const nl_text_record *record, int position)
{
    const char *text = record->texts;
    while (position--)
        text += strlen(text) + 1;
    return text;
}

static bool is_whole(const nl_text_record *record, uint32_t room)
{
    if (room < sizeof *record || record->bytes < sizeof *record || record->bytes > room || record->bytes % 4)
        return false;
    const char *text = record->texts, *end = (const char *)record + record->bytes;
    for (int i = 0; i < NL_TEXTS_IN_RECORD; i++, text++)
        if (!(text = memchr(text, '\0', NL_MIN((size_t)(end - text), NL_MAX_NAME_BYTES + 1))))
            return false;
    return true;
}

static bool list_records(const nl_recording *recording, nl_text_records *list)
{
    NL_EACH (const nl_block_view, view, recording->blocks.items, recording->blocks.count) {
        for (uint32_t at = 0; view->block->kind == NL_TEXTS && at < view->count;) {
            const nl_text_record *record = (const void *)((const char *)(view->block + 1) + at);
            if (!is_whole(record, view->count - at))
                return false;
            NL_APPEND(list, record);
            at += record->bytes;
        }
    }
    return true;
}

/* Ids of either sign are dense, so they interleave in one array. */
static nl_term *term_for(const nl_glossary *glossary, nl_term *terms, int32_t id)
{
    uint64_t slot = id < 0 ? 2 * (uint64_t)(-(int64_t)id) - 1 : 2 * (uint64_t)id;
    return slot < glossary->size ? &terms[slot] : NULL;
}

static bool enter_record(nl_glossary *glossary, const nl_text_record *record)
{
    if (record->type == NL_TEXT_FACT && record->id >= 0 && record->id < NL_FIRST_WARNING) {
        NL_APPEND(&glossary->facts, record);
    } else if (record->type == NL_TEXT_NAME || record->type == NL_TEXT_ADDRESS || record->type == NL_TEXT_METRIC) {
        nl_term *term =
            term_for(glossary, record->type == NL_TEXT_METRIC ? glossary->metrics : glossary->names, record->id);
        glossary->has_addresses |= record->type == NL_TEXT_ADDRESS;
        if (!term || !record->texts[0])
            return false;
        *term = (nl_term){.record = record, .index = NL_NONE};
    }
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((*(const nl_text_record *const *)a)->texts, (*(const nl_text_record *const *)b)->texts);
}

/* Uses `list` as scratch. */
static bool add_metrics(nl_glossary *glossary, nl_text_records *list)
{
    nl_profile *profile = glossary->draft->profile;
    list->count = 0;
    for (uint32_t i = 0; i < glossary->size; i++)
        if (glossary->metrics[i].record)
            NL_APPEND(list, glossary->metrics[i].record);
    nl_sort(list->items, list->count, sizeof(const nl_text_record *), compare_paths);
    for (uint32_t i = 0; i < list->count; i++) {
        const nl_text_record *record = list->items[i];
        if (i && compare_paths(&list->items[i - 1], &record) == 0)
            return false;
        term_for(glossary, glossary->metrics, record->id)->index = i;
        nl_profile_add_metric(profile, record->id < 0, nl_record_text(record, 0), nl_record_text(record, 1),
                              nl_record_text(record, 2), nl_record_text(record, 3));
    }
    return true;
}

bool nl_glossary_read(nl_glossary *glossary, const nl_recording *recording, nl_draft *draft, nl_error *error)
{
    nl_text_records list = {0};
    bool sound = list_records(recording, &list);
    *glossary = (nl_glossary){.draft = draft, .size = 2 * list.count + 4};
    glossary->names = nl_zeroed(glossary->size, sizeof(nl_term));
    glossary->metrics = nl_zeroed(glossary->size, sizeof(nl_term));
    bool has_memory = !list.failed && glossary->names && glossary->metrics;
    for (uint32_t i = 0; has_memory && sound && i < list.count; i++)
        sound = enter_record(glossary, list.items[i]);
    sound = has_memory && sound && add_metrics(glossary, &list);
    free(list.items);
    if (!has_memory || glossary->facts.failed || draft->profile->metrics.failed)
        return nl_fail_memory(error);
    return sound || nl_fail_damaged(error);
}

void nl_glossary_free(nl_glossary *glossary)
{
    free(glossary->names);
    free(glossary->metrics);
    free(glossary->facts.items);
}

uint32_t nl_glossary_name(nl_glossary *glossary, nestlog_id id)
{
    nl_term *term = term_for(glossary, glossary->names, id);
    if (!term || !term->record || term->record->type == NL_TEXT_ADDRESS)
        return NL_NONE;
    if (term->index == NL_NONE)
        term->index = nl_draft_name(glossary->draft, id < 0 ? NL_STAGE : NL_EVENT, nl_record_text(term->record, 0),
                                    nl_record_text(term->record, 1));
    return term->index;
}

const char *nl_glossary_address(const nl_glossary *glossary, nestlog_id id)
{
    const nl_term *term = glossary->has_addresses ? term_for(glossary, glossary->names, id) : NULL;
    return term && term->record && term->record->type == NL_TEXT_ADDRESS ? term->record->texts : NULL;
}

nl_text_records nl_recording_addresses(const nl_recording *recording)
{
    nl_text_records list = {0};
    list_records(recording, &list);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i]->type == NL_TEXT_ADDRESS)
            list.items[kept++] = list.items[i];
    list.count = kept;
    return list;
}

uint32_t nl_glossary_metric(const nl_glossary *glossary, nestlog_metric metric)
{
    const nl_term *term = term_for(glossary, glossary->metrics, metric);
    return term && term->record ? term->index : NL_NONE;
}

static const char *text_for(const nl_glossary *glossary, nl_term *terms, int32_t id)
{
    const nl_term *term = term_for(glossary, terms, id);
    return term && term->record ? term->record->texts : "";
}

const char *nl_glossary_id_text(const nl_glossary *glossary, nestlog_id id)
{
    return text_for(glossary, glossary->names, id);
}

const char *nl_glossary_metric_text(const nl_glossary *glossary, nestlog_metric metric)
{
    return text_for(glossary, glossary->metrics, metric);
}
