/* Calls on files. A process has a row for each set of files that are alike (profile/file_name.h), whose name is in a
 * text record. Each thread counts its calls by node, row and operation. */
#pragma once

#include "profile/distinct.h"
#include "rawdata/block.h"

/* The order of these is part of the XML format. */
typedef enum {
    NL_FILE_OPEN,
    NL_FILE_CLOSE,
    NL_FILE_READ,
    NL_FILE_WRITE,
    NL_FILE_SYNC,
    NL_FILE_OTHER,
    NL_FILE_OPS
} nl_file_op;

/* The metrics that a snapshot makes from the calls. */
#define NL_FILE_BYTES_READ "io/file_bytes_read"
#define NL_FILE_BYTES_WRITTEN "io/file_bytes_written"

enum { NL_MAX_FILE_ROWS = 1024 };

/* The index of a row. 0 is none. */
typedef uint32_t nl_file_row;

/* Its blocks are thread 0's, and a reset leaves them as they are. */
typedef struct {
    uint64_t key;                                                /* nl_file_name_hash */
    _Atomic uint64_t count, is_estimate, hashes[NL_KEPT_HASHES]; /* of its files, as in nl_distinct */
} nl_recorded_file;

static inline nl_distinct nl_recorded_files(const nl_recorded_file *row)
{
    nl_distinct files = {.is_estimate = nl_atomic_load(&row->is_estimate)};
    for (int i = 0; i < NL_KEPT_HASHES; i++)
        nl_distinct_add(&files, nl_atomic_load(&row->hashes[i]));
    files.count = nl_atomic_load(&row->count);
    return files;
}

typedef struct {
    uint64_t key; /* nl_file_calls_key */
    _Atomic uint64_t calls, ticks, bytes;
} nl_recorded_file_calls;

static inline uint64_t nl_file_calls_key(uint32_t node, nl_file_row row, nl_file_op op)
{
    return nl_pair(node, (int32_t)(row * NL_FILE_OPS + op));
}

static inline nl_file_row nl_row_of_calls(const nl_recorded_file_calls *calls)
{
    return (uint32_t)calls->key / NL_FILE_OPS;
}

static inline nl_file_op nl_op_of_calls(const nl_recorded_file_calls *calls)
{
    return (uint32_t)calls->key % NL_FILE_OPS;
}

#define NL_FILE_ROWS_BLOCK                                                                             \
    {                                                                                                  \
        .entry_bytes = sizeof(nl_recorded_file), .log2_per_block = 6, .most_entries = NL_MAX_FILE_ROWS \
    }
#define NL_FILE_CALLS_BLOCK                                                                              \
    {                                                                                                    \
        .entry_bytes = sizeof(nl_recorded_file_calls), .log2_per_block = 8, .most_entries = NL_MAX_PATHS \
    }
