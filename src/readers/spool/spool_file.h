#pragma once

#include "profile/profile.h"
#include "rawdata/spool_file.h"
#include "sampling/symbols/symbolizer.h"

typedef struct {
    const char *job; /* of a folder; NULL for its newest */
    bool omits_rows;
    bool exit_is_finish;   /* all ranks have exited without a finalize, so none was cut short */
    bool is_finished;      /* however it ended, as a worker's is */
    bool follows_no_links; /* among the folder's files */
} nl_spool_options;

/* The profile in one rank's file, whose process may be dead or still writing. Fills in the header, checked.
 * `symbolizer` serves all files of a job. The error's text gives the cause without the file's name. */
nl_profile *nl_read_spool_file(int file, nl_spool_options wanted, nl_symbolizer *symbolizer, nl_spool_header *header,
                               nl_error *error);
