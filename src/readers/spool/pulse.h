/* The last sign of life in each rank's file, and what those say together of how the job ended. */
#pragma once

#include "profile/profile.h"
#include "rawdata/spool_file.h"

typedef struct {
    int32_t rank;
    nl_spool_state state;
    bool is_full;
    int64_t heard;   /* seconds since 1970 */
    uint64_t run_ns; /* that its recording has by then */
    nl_ending ending;
} nl_pulse;

typedef NL_ARRAY(nl_pulse) nl_pulses;

/* Adds the metadata of a job that has not finished. The pulses are sorted by rank. */
void nl_describe_ending(nl_profile *profile, const nl_pulses *pulses, const char *job);
