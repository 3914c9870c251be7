/* How the library's own MPI adapter records. The two are built together, so this is no part of the API, though it has
 * to be exported. */
#pragma once

#include "nestlog/record.h"
#include "rawdata/pending.h"
#include "rawdata/transfers.h"

/* What one call moved. */
typedef struct {
    uint64_t amounts[NL_TRAFFIC_AMOUNTS];
    int32_t to; /* the rank that its one message went to, or negative */
} nl_moved;

/* nestlog_end, with the call's traffic. */
NESTLOG_API void nestlog_private_end_call(nestlog_id id, const nl_moved *moved);

/* For each message of a call that sends several. */
NESTLOG_API void nestlog_private_message(int32_t to, uint64_t bytes);

/* Where to list what is under way; NULL without a spool or the watchdog. */
NESTLOG_API nl_recorded_pending *nestlog_private_pending(void);
