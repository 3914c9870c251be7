/* The metadata of a run, and its warnings: programs, hosts, keys and mistakes, each with the ranks on which it holds.
 */
#pragma once

#include "profile/profile.h"
#include "rawdata/ending.h"
#include "rawdata/metadata.h"

#define NL_SPOOL_SOURCE "the spool of job " /* how the source of a recovered profile starts */
#define NL_SAVED_SOURCE "saved"             /* its detail, if the ranks saved copies and had no heartbeat */
#define NL_THRESHOLDED_SOURCE "thresholded" /* or if paths below the threshold may be missing without an `other` */

extern const char *const nl_metadata_words[NL_METADATA_KINDS];

/* Something that holds on some ranks: where they ran, what they were told, or what went wrong `count` times. */
typedef struct nl_metadata {
    nl_metadata_kind kind;
    nl_text subject, detail;
    bool is_rest; /* stands for all that were past the cap on distinct texts */
    uint64_t count;
    nl_span ranks;
} nl_metadata;

/* The first entry of a kind that holds on `rank`, or on any rank if that is -1; else NULL. */
const nl_metadata *nl_metadata_find(const nl_profile *profile, nl_metadata_kind kind, int32_t rank);

/* As a whole number, or 0 if it is none. */
double nl_metadata_number(const nl_profile *profile, nl_text subject_or_detail);

uint32_t nl_profile_hosts(const nl_profile *profile);

/* Whether it was recovered from the spool of a job that was killed or still running. */
bool nl_profile_is_unfinished(const nl_profile *profile);

bool nl_profile_was_ended_by(const nl_profile *profile, nl_ending_cause cause);

/* The entry of the ranks that were last saved well before the others ended, and so have less of the run; or NULL. */
const nl_metadata *nl_profile_stale_ranks(const nl_profile *profile);

/* `ranks` is a set in the profile's own ranges. */
void nl_metadata_add(nl_profile *profile, nl_metadata_kind kind, const char *subject, const char *detail,
                     uint64_t count, nl_span ranks);

/* Warns that the value of an attribute is a word of a later format. `outcome` says what the reader does instead. */
void nl_warn_of_later_word(nl_profile *profile, const char *name, const char *word, const char *outcome);

/* Sorts the entries and joins those that say the same. Past NL_MAX_DISTINCT_TEXTS, the first in that order stay and the
 * others are joined as one, a choice that does not depend on the order of merging. */
void nl_metadata_tidy(nl_profile *profile);
