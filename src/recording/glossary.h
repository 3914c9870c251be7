/* What the ids in a recording stand for, read from its texts. */
#ifndef NL_GLOSSARY_H
#define NL_GLOSSARY_H

#include "profile/draft.h"
#include "recording/recording.h"

typedef struct {
    const nl_text_record *record;
    uint32_t index; /* in the draft; NL_NONE for a name that nothing has needed yet */
} nl_term;

typedef NL_ARRAY(const nl_text_record *) nl_text_records;

typedef struct {
    nl_draft *draft;
    nl_term *names, *metrics;
    uint32_t size;
    nl_text_records facts;
    bool has_addresses;
} nl_glossary;

/* Also gives the draft its metrics. False if the texts are damaged or memory ran out. */
bool nl_glossary_read(nl_glossary *glossary, const nl_recording *recording, nl_draft *draft, nl_error *error);
void nl_glossary_free(nl_glossary *glossary);

/* The draft's index for it, or NL_NONE. */
uint32_t nl_glossary_name(nl_glossary *glossary, nestlog_id id);
uint32_t nl_glossary_metric(const nl_glossary *glossary, nestlog_metric metric);

/* The text of the address that this id stands for, or NULL if it stands for none. */
const char *nl_glossary_address(const nl_glossary *glossary, nestlog_id id);

/* The records of all addresses. The caller frees the list. */
nl_text_records nl_recording_addresses(const nl_recording *recording);

/* The name of an id, or the path of a metric; "" if there is none. */
const char *nl_glossary_id_text(const nl_glossary *glossary, nestlog_id id);
const char *nl_glossary_metric_text(const nl_glossary *glossary, nestlog_metric metric);

/* One of a record's texts, from 0. */
const char *nl_record_text(const nl_text_record *record, int position);

bool nl_fail_damaged(nl_error *error);

#endif
