/* Reads the text records of a recording, which may be damaged. */
#ifndef NL_RAWDATA_TEXTS_H
#define NL_RAWDATA_TEXTS_H

#include "base/error.h"
#include "rawdata/recording.h"

typedef NL_ARRAY(const nl_text_record *) nl_text_records;

/* Appends every record to `list`. False at the first that is damaged. */
bool nl_recording_texts(const nl_recording *recording, nl_text_records *list);

/* The records of all addresses. The caller frees the list. */
nl_text_records nl_recording_addresses(const nl_recording *recording);

/* One of a record's texts, from 0. */
const char *nl_record_text(const nl_text_record *record, int position);

bool nl_fail_damaged(nl_error *error);

#endif
