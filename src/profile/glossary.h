/* What the ids in a recording stand for, read from its texts. */
#ifndef NL_GLOSSARY_H
#define NL_GLOSSARY_H

#include "profile/draft.h"
#include "profile/recording.h"

typedef struct {
    const nl_text_record *record;
    uint32_t index; /* in the draft; NL_NONE for a name that nothing has needed yet */
} nl_term;

typedef struct {
    nl_draft *draft;
    nl_term *names, *metrics;
    uint32_t size;
} nl_glossary;

/* Also gives the draft its metrics and facts. False if the texts are damaged or memory ran out. */
bool nl_glossary_read(nl_glossary *glossary, const nl_recording *recording, nl_draft *draft, nl_error *error);
void nl_glossary_free(nl_glossary *glossary);

/* The draft's index for it, or NL_NONE. */
uint32_t nl_glossary_name(nl_glossary *glossary, nestlog_id id);
uint32_t nl_glossary_metric(const nl_glossary *glossary, nestlog_metric metric);

/* Adds a note to the draft as a warning. */
void nl_glossary_warn(const nl_glossary *glossary, uint64_t key, uint64_t count);

bool nl_fail_damaged(nl_error *error);

#endif
