/* What the ranks of a recovered job had under way in MPI. */
#pragma once

#include "profile/profile.h"
#include "rawdata/pending.h"

/* A rank of a recovered job. They are sorted by rank. */
typedef struct nl_waiter {
    int32_t rank;
    bool is_blocked;  /* every thread that is known to use MPI is in a call, and all that is pending is listed */
    bool has_threads; /* others may yet use MPI */
    int64_t heard;    /* seconds since 1970 */
    uint64_t age_ns;  /* of the youngest of those calls, by then */
    nl_span pending;
} nl_waiter;
