#ifndef NL_SNAPSHOT_H
#define NL_SNAPSHOT_H

#include "profile/recording.h"

typedef struct {
    int32_t rank;
    bool keeps_rows;
    bool is_final;     /* the run is over, so the root is not open */
    bool is_recovered; /* from a spool: marks the position */
} nl_snapshot_options;

/* The profile of one rank. Changes nothing in the recording, and trusts nothing in it but the sizes of its blocks. */
nl_profile *nl_snapshot(const nl_recording *recording, nl_snapshot_options options, nl_error *error);

#endif
