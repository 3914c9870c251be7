/* One job's files in a spool folder, merged. */
#pragma once

#include <time.h>

#include "readers/spool/pulse.h"
#include "readers/spool/spool_file.h"

typedef struct {
    nl_profile *profile;
    char job[NL_SPOOL_NAME_BYTES]; /* empty if the folder has none */
    char age[NL_SPOOL_NAME_BYTES]; /* a text that sorts after that of an older job */
    nl_pulses pulses;              /* by rank */
    nl_string notes;               /* a line for each file that was skipped, and one about other jobs */
} nl_recovery;

/* Reads one job. Fails if no file of it can be read. Free the recovery either way. */
bool nl_read_spool(nl_recovery *recovery, const char *folder, nl_spool_options options, nl_error *error);
void nl_recovery_free(nl_recovery *recovery);

/* Reads all its jobs, one at a time. A recovery has a profile unless there is a fault. Fails if it cannot be listed. */
typedef void nl_take_job(nl_recovery *recovery, const nl_error *fault, void *context);
bool nl_read_each_spooled_job(const char *folder, nl_spool_options options, nl_take_job *take, void *context,
                              nl_error *error);

bool nl_is_spool_file_name(const char *name);

/* Whether it is a folder in which a spool file has been written since this time. */
bool nl_spool_is_newer(const char *folder, struct timespec than);
