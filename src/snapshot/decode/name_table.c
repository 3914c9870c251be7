#include "snapshot/decode/name_table.h"

#include <stdlib.h>
#include <string.h>

/* Ids of either sign are dense, so they interleave in one array. */
static nl_name_entry *entry_for(const nl_name_table *name_table, nl_name_entry *entries, int32_t id)
{
    uint64_t slot = id < 0 ? 2 * (uint64_t)(-(int64_t)id) - 1 : 2 * (uint64_t)id;
    return slot < name_table->size ? &entries[slot] : NULL;
}

static bool enter_record(nl_name_table *name_table, const nl_text_record *record)
{
    bool is_kind_that_is_set = (record->id >= 0 && record->id < NL_FIRST_WARNING) || record->id == NL_WARNING_NO_MATCH;
    if (record->type == NL_TEXT_METADATA && is_kind_that_is_set) {
        NL_APPEND(&name_table->metadata, record);
    } else if (record->type == NL_TEXT_FILE) {
        NL_APPEND(&name_table->files, record);
    } else if (record->type == NL_TEXT_NAME || record->type == NL_TEXT_ADDRESS || record->type == NL_TEXT_METRIC) {
        nl_name_entry *entry =
            entry_for(name_table, record->type == NL_TEXT_METRIC ? name_table->metrics : name_table->names, record->id);
        name_table->has_addresses |= record->type == NL_TEXT_ADDRESS;
        if (!entry || !record->texts[0])
            return false;
        *entry = (nl_name_entry){.record = record, .index = NL_NONE};
    }
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((*(const nl_text_record *const *)a)->texts, (*(const nl_text_record *const *)b)->texts);
}

/* Uses `list` as scratch. */
static bool add_metrics(nl_name_table *name_table, nl_text_records *list)
{
    nl_profile *profile = name_table->builder->profile;
    list->count = 0;
    for (uint32_t i = 0; i < name_table->size; i++)
        if (name_table->metrics[i].record)
            NL_APPEND(list, name_table->metrics[i].record);
    nl_sort(list->items, list->count, sizeof(const nl_text_record *), compare_paths);
    for (uint32_t i = 0; i < list->count; i++) {
        const nl_text_record *record = list->items[i];
        if (i && compare_paths(&list->items[i - 1], &record) == 0)
            return false;
        entry_for(name_table, name_table->metrics, record->id)->index = i;
        nl_profile_add_metric(profile, record->id < 0, nl_record_text(record, 0), nl_record_text(record, 1),
                              nl_record_text(record, 2), nl_record_text(record, 3));
    }
    return true;
}

bool nl_name_table_decode(nl_name_table *name_table, const nl_recording *recording, nl_builder *builder,
                          nl_error *error)
{
    nl_text_records list = {0};
    bool sound = nl_recording_texts(recording, &list);
    *name_table = (nl_name_table){.builder = builder, .size = 2 * list.count + 4};
    name_table->names = nl_zeroed(name_table->size, sizeof(nl_name_entry));
    name_table->metrics = nl_zeroed(name_table->size, sizeof(nl_name_entry));
    bool has_memory = !list.failed && name_table->names && name_table->metrics;
    for (uint32_t i = 0; has_memory && sound && i < list.count; i++)
        sound = enter_record(name_table, list.items[i]);
    sound = has_memory && sound && add_metrics(name_table, &list);
    free(list.items);
    if (!has_memory || name_table->metadata.failed || name_table->files.failed || builder->profile->metrics.failed)
        return nl_fail_memory(error);
    return sound || nl_fail_damaged(error);
}

void nl_name_table_free(nl_name_table *name_table)
{
    free(name_table->names);
    free(name_table->metrics);
    free(name_table->metadata.items);
    free(name_table->files.items);
}

uint32_t nl_name_table_name(nl_name_table *name_table, nestlog_id id)
{
    nl_name_entry *entry = entry_for(name_table, name_table->names, id);
    if (!entry || !entry->record || entry->record->type == NL_TEXT_ADDRESS)
        return NL_NONE;
    if (entry->index == NL_NONE)
        entry->index = nl_builder_name(name_table->builder, id < 0 ? NL_STAGE : NL_EVENT,
                                       nl_record_text(entry->record, 0), nl_record_text(entry->record, 1));
    return entry->index;
}

const char *nl_name_table_address(const nl_name_table *name_table, nestlog_id id)
{
    const nl_name_entry *entry = name_table->has_addresses ? entry_for(name_table, name_table->names, id) : NULL;
    return entry && entry->record && entry->record->type == NL_TEXT_ADDRESS ? entry->record->texts : NULL;
}

uint32_t nl_name_table_metric(const nl_name_table *name_table, nestlog_metric metric)
{
    const nl_name_entry *entry = entry_for(name_table, name_table->metrics, metric);
    return entry && entry->record ? entry->index : NL_NONE;
}

static const char *text_for(const nl_name_table *name_table, nl_name_entry *entries, int32_t id)
{
    const nl_name_entry *entry = entry_for(name_table, entries, id);
    return entry && entry->record ? entry->record->texts : "";
}

const char *nl_name_table_id_text(const nl_name_table *name_table, nestlog_id id)
{
    return text_for(name_table, name_table->names, id);
}

const char *nl_name_table_metric_text(const nl_name_table *name_table, nestlog_metric metric)
{
    return text_for(name_table, name_table->metrics, metric);
}
