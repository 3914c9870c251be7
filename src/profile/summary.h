/* A *summary* is what a survey needs of a run. It opens a profile's XML, so that the rest need not be read. */
#pragma once

#include "base/buffer.h"
#include "profile/name.h"

typedef enum {
    NL_SUMMARY_PROGRAM, /* with its script, if it is an interpreter */
    NL_SUMMARY_USER,
    NL_SUMMARY_ACCOUNT,
    NL_SUMMARY_JOB,
    NL_SUMMARY_STEP,
    NL_SUMMARY_FINDING, /* the kind of the first */
    NL_SUMMARY_ENDING,  /* empty unless the run was cut short, or has not ended */
    NL_SUMMARY_TEXTS
} nl_summary_text;

/* The parts of a run are its activities, and then the time in which a rank had ended or not yet started. */
enum { NL_ABSENT = NL_ACTIVITIES, NL_PARTS };

/* These are the names of the XML's attributes. */
extern const char *const nl_summary_words[NL_SUMMARY_TEXTS];
const char *nl_part_word(int part);

typedef struct {
    nl_text texts[NL_SUMMARY_TEXTS]; /* in a pool that many summaries can share */
    int64_t started;                 /* seconds since 1970, or 0 */
    uint64_t elapsed_ns;
    uint32_t ranks, recorded_ranks, cores; /* 0 if they are unknown */
    double ns[NL_PARTS];                   /* means over the recorded ranks; NaN if unknown */
} nl_summary;

nl_text nl_pool_add(nl_string *pool, const char *text);

static inline const char *nl_pool_text(const nl_string *pool, nl_text text)
{
    return text ? pool->items + text : "";
}
