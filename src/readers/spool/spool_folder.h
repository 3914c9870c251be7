/* One job's files in a spool folder, merged. */
#pragma once

#include "profile/profile.h"
#include "rawdata/spool_file.h"

/* The last sign of life in a rank's file. */
typedef struct {
    int32_t rank;
    nl_spool_state state;
    bool is_full;
    int64_t heard; /* seconds since 1970 */
} nl_pulse;

typedef struct {
    nl_profile *profile;
    char job[NL_SPOOL_NAME_BYTES]; /* empty if the folder has none */
    char age[NL_SPOOL_NAME_BYTES]; /* a text that sorts after that of an older job */
    NL_ARRAY(nl_pulse) pulses;     /* by rank */
    nl_string notes;               /* a line for each file that was skipped, and one about other jobs */
} nl_recovery;

/* Reads `job`, or the newest if that is NULL. Fails if no file of it can be read. Free the recovery either way. */
bool nl_read_spool(nl_recovery *recovery, const char *folder, const char *job, bool wants_rows, nl_error *error);
void nl_recovery_free(nl_recovery *recovery);
