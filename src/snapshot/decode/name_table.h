/* What the ids in a recording stand for, read from its texts. */
#pragma once

#include "profile/builder.h"
#include "rawdata/texts.h"

typedef struct {
    const nl_text_record *record;
    uint32_t index; /* in the builder; NL_NONE for a name that nothing has needed yet */
} nl_name_entry;

typedef struct {
    nl_builder *builder;
    nl_name_entry *names, *metrics;
    uint32_t size;
    nl_text_records metadata, files;
    bool has_addresses;
} nl_name_table;

/* Also gives the builder its metrics. False if the texts are damaged or memory ran out. */
bool nl_name_table_decode(nl_name_table *name_table, const nl_recording *recording, nl_builder *builder,
                          nl_error *error);
void nl_name_table_free(nl_name_table *name_table);

/* The builder's index for it, or NL_NONE. */
uint32_t nl_name_table_name(nl_name_table *name_table, nestlog_id id);
uint32_t nl_name_table_metric(const nl_name_table *name_table, nestlog_metric metric);

/* The text of the address that this id stands for, or NULL if it stands for none. */
const char *nl_name_table_address(const nl_name_table *name_table, nestlog_id id);

/* The name of an id, or the path of a metric; "" if there is none. */
const char *nl_name_table_id_text(const nl_name_table *name_table, nestlog_id id);
const char *nl_name_table_metric_text(const nl_name_table *name_table, nestlog_metric metric);
