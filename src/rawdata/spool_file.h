/* The layout of a spool file: this header, and from `first_block` on the blocks of recording.h, end to end.
 * It is private, and in the byte order of the machine that wrote it. */
#pragma once

#include "rawdata/ending.h"
#include "rawdata/recording.h"

/* From the job and the rank. A job whose ranks agreed on a name starts it with the time, and any other with 0. */
#define NL_SPOOL_TIME "%Y%m%d-%H%M%S"
#define NL_SPOOL_INFIX ".rank"
#define NL_SPOOL_SUFFIX ".spool"
#define NL_SPOOL_FILE_NAME "%s" NL_SPOOL_INFIX "%d" NL_SPOOL_SUFFIX
#define NL_SPOOL_PART ".part" /* follows the name of a file until it is whole */
#define NL_SPOOL_NAME_BYTES 32

#define NL_SPOOL_MAGIC UINT64_C(0x6c6f6f70736c6e89)
#define NL_SPOOL_VERSION 10 /* of every layout in this folder, and of nl_metadata_kind */

/* The kind of a block that only fills the gap before the next. */
#define NL_SPOOL_GAP UINT32_MAX

/* What the ranks of one report have in common. */
typedef struct {
    char name[NL_SPOOL_NAME_BYTES];
    char ranks[3072]; /* empty if the list is too long */
    double threshold; /* until the rank sets its own */
} nl_spool_job;

/* What a snapshot needs beside the blocks, as of one heartbeat. */
typedef struct {
    uint64_t now_ticks, reset_ticks;
    double ns_per_tick;
    int64_t started, heard; /* seconds since 1970 */
    nl_core_use core_use;
    nl_memory_use memory_use;
    uint32_t generation;
} nl_spool_beat;

typedef enum {
    NL_SPOOL_RECORDING,
    NL_SPOOL_FINALIZING,
    NL_SPOOL_EXITED,
    NL_SPOOL_FINISHED, /* it was saved whole, in place of a report */
    NL_SPOOL_SAVED,    /* a copy, from an ending or from while the process ran */
    NL_SPOOL_STATES
} nl_spool_state;

typedef struct {
    _Atomic uint64_t magic; /* written last */
    uint32_t version, first_block;
    _Atomic uint64_t blocks_end, file_bytes;
    _Atomic uint32_t state;
    _Atomic int32_t fault; /* the errno with which growing failed; no block or beat has changed since */
    _Atomic uint32_t beat; /* which is whole: a process may die while it writes the other */
    int32_t rank;
    uint32_t keeps_rows; /* an nl_detail_policy */
    nl_ending ending;
    nl_spool_beat beats[2];
    nl_spool_job job;
} nl_spool_header;

enum { NL_SPOOL_HEADER_BYTES = 4096 };
_Static_assert(sizeof(nl_spool_header) <= NL_SPOOL_HEADER_BYTES, "the header has one page");
