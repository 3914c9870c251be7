/* How the library's own MPI adapter records. The two are built together, so this is no part of the API, though it has
 * to be exported. */
#pragma once

#include "nestlog/record.h"
#include "rawdata/files.h"
#include "rawdata/pending.h"
#include "rawdata/transfers.h"

/* What one call moved. */
typedef struct {
    uint64_t amounts[NL_TRAFFIC_AMOUNTS];
} nl_moved;

/* nestlog_end, with the call's traffic. */
NESTLOG_API void nestlog_private_end_call(nestlog_id id, const nl_moved *moved);

/* For each message that a call has sent. `to` is negative if the rank is not known. */
NESTLOG_API void nestlog_private_message(int32_t to, uint64_t bytes);

/* The row of a file, by its absolute path, or NULL if that is not known; and the row of those that could not be opened.
 */
NESTLOG_API nl_file_row nestlog_private_file_row(const char *path);
NESTLOG_API nl_file_row nestlog_private_row_of_failed_opens(void);

/* nestlog_end for a call on a file. With the id 0 it only counts the bytes, which the open call has completed. */
NESTLOG_API void nestlog_private_end_file_call(nestlog_id id, nl_file_row row, nl_file_op op, uint64_t bytes);

/* Where to list what is under way; NULL without a spool or the watchdog. */
NESTLOG_API nl_recorded_pending *nestlog_private_pending(void);
