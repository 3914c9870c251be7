/* The summaries of many runs, and what they add up to. A run *loses* the core time in which it does not compute. */
#pragma once

#include "profile/summary.h"

typedef enum { NL_KEY_PROGRAM, NL_KEY_USER, NL_KEY_ACCOUNT, NL_KEY_MONTH, NL_SURVEY_KEYS } nl_survey_key;
extern const char *const nl_survey_key_words[NL_SURVEY_KEYS];

/* Different ones. */
typedef struct {
    nl_survey_key items[NL_SURVEY_KEYS];
    uint32_t count;
} nl_survey_keys;

typedef struct {
    nl_summary summary;
    nl_text file, month;
    bool may_be_copy; /* of a run whose XML is there too: it is from a page, or a folder of saves */
} nl_survey_run;

typedef struct nl_survey {
    nl_string texts;
    NL_ARRAY(nl_survey_run) runs; /* by their start, once it is finished */
    nl_string unread;             /* a line for each file that could not be read */
    uint32_t unread_count;
    nl_survey_keys keys; /* that the user has asked for; perhaps none */
} nl_survey;

/* The summary's texts are in the survey's. */
void nl_survey_add(nl_survey *survey, nl_summary summary, const char *file, bool may_be_copy);

/* Sorts the runs, and drops the copies. False if memory has run out at any time. */
bool nl_survey_finish(nl_survey *survey);
void nl_survey_free(nl_survey *survey);

static inline const char *nl_survey_text(const nl_survey *survey, const nl_survey_run *run, nl_summary_text which)
{
    return nl_pool_text(&survey->texts, run->summary.texts[which]);
}

/* Empty if it is not known. */
const char *nl_survey_key_of(const nl_survey *survey, const nl_survey_run *run, nl_survey_key key);

/* Of some runs, in core-seconds. What no run knows is NaN. */
typedef struct {
    double used, lost, parts[NL_PARTS];
    double explained; /* the part of `used` whose runs know what they lost; it is the sum of `parts` */
    uint32_t runs, cut_short;
} nl_usage;

nl_usage nl_usage_of_run(const nl_survey_run *run);

typedef struct {
    nl_span members; /* in the table's */
    nl_usage usage;
    const char *finding; /* the commonest first finding, or empty */
    uint32_t finding_runs;
} nl_survey_row;

/* A row for each value of the keys, those that lose most first. Without keys, it has one row for all runs, if any. */
typedef struct {
    nl_survey_keys keys;
    NL_ARRAY(nl_survey_row) rows;
    nl_indices members; /* runs; those of a row are in order */
} nl_survey_table;

nl_survey_table nl_survey_table_make(const nl_survey *survey, nl_survey_keys keys);

/* False if it ran out of memory. */
bool nl_survey_table_free(nl_survey_table *table);

static inline const char *nl_survey_row_key(const nl_survey *survey, const nl_survey_table *table,
                                            const nl_survey_row *row, uint32_t position)
{
    const nl_survey_run *first = &survey->runs.items[table->members.items[row->members.first]];
    return nl_survey_key_of(survey, first, table->keys.items[position]);
}

/* Of the rows from `first` on. */
nl_usage nl_survey_table_usage(const nl_survey_table *table, uint32_t first);
