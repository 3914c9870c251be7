/* The texts of a recording: names, metrics, metadata and addresses. What reads them checks them for damage. */
#pragma once

#include "base/error.h"
#include "profile/name.h"
#include "rawdata/recording.h"

typedef enum {
    NL_TEXT_REPLACED,
    NL_TEXT_NAME,     /* of the id: name, category */
    NL_TEXT_METRIC,   /* of the metric: path, unit, label, description */
    NL_TEXT_METADATA, /* of the nl_metadata_kind: subject, detail */
    NL_TEXT_ADDRESS,  /* of the id, which is numbered as an event's: a place in the code (address.h) */
    NL_TEXT_FILE      /* of the nl_file_row: its name */
} nl_text_type;

enum { NL_TEXTS_IN_RECORD = 4 };

/* A later record for an id replaces an earlier one. */
typedef struct {
    uint32_t bytes; /* of the whole record, a multiple of 4 */
    uint32_t type;
    int32_t id;
    char texts[]; /* NL_TEXTS_IN_RECORD C strings */
} nl_text_record;

typedef NL_ARRAY(const nl_text_record *) nl_text_records;

/* Appends every record to `list`. False at the first that is damaged. */
bool nl_recording_texts(const nl_recording *recording, nl_text_records *list);

/* The records of all addresses. The caller frees the list. */
nl_text_records nl_recording_addresses(const nl_recording *recording);

/* One of a record's texts, from 0. */
const char *nl_record_text(const nl_text_record *record, int position);

bool nl_fail_damaged(nl_error *error);
