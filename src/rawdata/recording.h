/* The layout of what a process records: written by src/record, read by a snapshot.
 *
 * Everything lies in blocks that never move and hold no pointers, so the same bytes serve in memory and in a mapped
 * file. Entries are only appended. An atomic field has one writer, its thread, and any thread may read it; a reader
 * that catches a thread in mid-call may miss that call. A change to the layout needs a new NL_SPOOL_VERSION. */
#ifndef NL_RAWDATA_RECORDING_H
#define NL_RAWDATA_RECORDING_H

#include <stdatomic.h>

#include "profile/profile.h"

#define NL_MAX_DEPTH 1024
#define NL_MAX_PATHS 4000000 /* on one thread */
#define NL_MAX_LOOP_CHILDREN 63
#define NL_MAX_LOOP_ROUTES 32

#define NL_BLOCK_MAGIC 0x4e4c424bu
#define NL_ROOT_ID (-2)
#define NL_CLOSED (UINT64_C(1) << 63) /* in place of the tick at which something began */

#define nl_atomic_load(field) atomic_load_explicit(field, memory_order_relaxed)
#define nl_atomic_store(field, value) atomic_store_explicit(field, value, memory_order_relaxed)
/* For the field's one writer: no locked instruction. */
#define nl_increase(field, amount) nl_atomic_store(field, nl_atomic_load(field) + (amount))

/* A thread's tables, and then what the process has once. An entry refers only to those of kinds before its own, and to
 * texts. */
typedef enum {
    NL_NODES,
    NL_CELLS,
    NL_LOOPS,
    NL_WARNINGS,
    NL_TRANSFERS,
    NL_PEERS,
    NL_THREAD_TABLES,
    NL_STACK_SAMPLES = NL_THREAD_TABLES,
    NL_STEPS,
    NL_TIMELINE,
    NL_PENDING,
    NL_TEXTS
} nl_block_kind;

/* The entries follow it. The blocks of one table are in the order in which they were made. */
typedef struct {
    _Alignas(64) uint32_t magic;
    uint32_t kind, thread;
    uint32_t bytes;              /* of the whole block */
    _Atomic uint32_t count;      /* entries in use; for NL_TEXTS, bytes */
    _Atomic uint32_t generation; /* behind the process's: its thread has not yet seen the latest reset */
} nl_block;

/* Each entry of a thread's tables starts with a key of two halves. Entry 0 is the root, or is not used. */
static inline uint64_t nl_pair(uint32_t high, int32_t low)
{
    return (uint64_t)high << 32 | (uint32_t)low;
}

/* Set in the parent's index of a node that only stands for a path of another thread, to hold what goes under it. */
#define NL_STAND_IN (UINT32_C(1) << 31)

/* One cache line. The squares are summed exactly, so the deviation worked out from them loses nothing. */
typedef struct {
    uint64_t key; /* parent's index, id */
    _Atomic uint64_t began, calls, ticks, min_ticks, max_ticks, squares_low, squares_high;
} nl_recorded_node;

typedef struct {
    uint64_t key; /* node's index, metric; a gauge is negative */
    _Atomic double amount;
} nl_cell;

typedef struct {
    uint64_t key; /* node's index, 0 */
    _Atomic uint64_t pass_began, pass_route, passes_in_call;
    _Atomic uint64_t passes, ticks, most_passes, min_ticks, max_ticks;
    _Atomic int32_t children[NL_MAX_LOOP_CHILDREN + 1]; /* the id for each bit of a route; the last bit has none */
    struct {
        _Atomic uint64_t route, passes;
    } routes[NL_MAX_LOOP_ROUTES];
} nl_recorded_loop;

/* A count of misuse. */
typedef struct {
    uint64_t key; /* nl_warning_key */
    _Atomic uint64_t count;
} nl_recorded_warning;

/* `detail` is a registered id, which fits in 24 bits, or 0. */
static inline uint64_t nl_warning_key(nl_metadata_kind kind, int32_t subject, nestlog_id detail)
{
    return nl_pair((uint32_t)detail << 8 | kind, subject);
}

/* The metrics of MPI's traffic, which a snapshot makes from the transfers. */
typedef enum {
    NL_MESSAGES_SENT,
    NL_BYTES_SENT,
    NL_BYTES_RECEIVED,
    NL_REDUCTIONS,
    NL_TRAFFIC_AMOUNTS
} nl_traffic_amount;

/* The MPI calls of one size in one node. */
typedef struct {
    uint64_t key; /* node's index, bin */
    _Atomic uint64_t calls, ticks, amounts[NL_TRAFFIC_AMOUNTS];
} nl_recorded_transfers;

typedef struct {
    uint64_t key; /* rank, 0 */
    _Atomic uint64_t messages, bytes;
} nl_recorded_peer;

enum { NL_MAX_PENDING = 128 };

/* What the process has under way in MPI. It has a block to itself, and only with a spool, from which alone it is read.
 */
typedef struct {
    _Atomic uint32_t left_out;       /* for want of room */
    _Atomic uint32_t has_lost_track; /* of a send that may still be on its way */
    uint32_t has_threads;
    nl_pending slots[NL_MAX_PENDING]; /* the kind of a free one is 0 */
} nl_recorded_pending;

/* Sampled stacks are a tree of their own, of all threads, whose blocks are thread 0's. The entries at its top say which
 * thread was in which node: their key has NL_ANCHOR and the thread, and then the node's index. */
typedef struct {
    uint64_t key;                 /* parent's index, id of an address */
    _Atomic uint64_t samples, ns; /* of the stacks that end here */
    _Atomic uint64_t latest;      /* the number of the last of them, among all samples */
} nl_sampled_frame;

#define NL_ANCHOR (UINT32_C(1) << 31)
#define NL_OUTSIDE_EVENTS (UINT32_C(1) << 30) /* a worker had nothing open, and the node is the main thread's stage */
#define NL_NO_HANDLER (UINT32_C(1) << 29)     /* it never recorded, and such threads are numbered among themselves */
#define NL_MAX_SAMPLED_THREADS 4096
#define NL_MAX_SAMPLED_FRAMES 500000

/* A value for each moment. Thinning writes the other copy, so a process that dies leaves one whole. */
typedef struct {
    _Atomic uint32_t whole;
    struct nl_series_copy {
        _Atomic uint64_t first;
        _Atomic uint32_t count, level;
        _Atomic uint32_t values[NL_MOST_TIMELINE_SAMPLES];
    } copies[2];
} nl_series;

#define NL_STALE (UINT32_C(1) << 31) /* on a frame that was sampled long before its moment */

/* It has a block to itself. */
typedef struct {
    _Atomic uint64_t origin;       /* as in nl_timeline */
    _Atomic uint64_t ticks, ns;    /* one instant, on the clock and as the time since init */
    _Atomic uint32_t resident_kib; /* at the latest reading */
    nl_series nodes, resident;     /* the main thread's open node, and that reading */
    nl_series frames;              /* its latest sampled frame, or 0 */
} nl_recorded_timeline;

_Static_assert(sizeof(nl_recorded_timeline) <= 64000, "docs/performance.md promises as much");

enum { NL_MAX_STEPPED_PATHS = 8, NL_MAX_STEP_CHILDREN = 16 };

/* Of one of the main thread's nodes. It has a block to itself. */
typedef struct {
    uint64_t key;                  /* node's index, 0 */
    _Atomic uint64_t count, began; /* the steps that have begun, and the last of them while it lasts */
    _Atomic int32_t children[NL_MAX_STEP_CHILDREN];
    struct nl_recorded_bin {
        _Atomic uint64_t ticks, max_ticks, max_step, child_ticks[NL_MAX_STEP_CHILDREN];
    } bins[NL_MOST_STEP_BINS];
} nl_recorded_steps;

static const char *const nl_traffic_paths[NL_TRAFFIC_AMOUNTS] = {[NL_MESSAGES_SENT] = "mpi/messages_sent",
                                                                 [NL_BYTES_SENT] = "mpi/bytes_sent",
                                                                 [NL_BYTES_RECEIVED] = "mpi/bytes_received",
                                                                 [NL_REDUCTIONS] = "mpi/reductions"};

static const struct {
    uint32_t entry_bytes, log2_per_block;
} nl_block_shapes[NL_TEXTS] = {
    [NL_NODES] = {.entry_bytes = sizeof(nl_recorded_node), .log2_per_block = 10},
    [NL_CELLS] = {.entry_bytes = sizeof(nl_cell), .log2_per_block = 10},
    [NL_LOOPS] = {.entry_bytes = sizeof(nl_recorded_loop), .log2_per_block = 4},
    [NL_WARNINGS] = {.entry_bytes = sizeof(nl_recorded_warning), .log2_per_block = 7},
    [NL_TRANSFERS] = {.entry_bytes = sizeof(nl_recorded_transfers), .log2_per_block = 8},
    [NL_PEERS] = {.entry_bytes = sizeof(nl_recorded_peer), .log2_per_block = 8},
    [NL_PENDING] = {.entry_bytes = sizeof(nl_recorded_pending)},
    [NL_STACK_SAMPLES] = {.entry_bytes = sizeof(nl_sampled_frame), .log2_per_block = 10},
    [NL_STEPS] = {.entry_bytes = sizeof(nl_recorded_steps)},
    [NL_TIMELINE] = {.entry_bytes = sizeof(nl_recorded_timeline)},
};

typedef enum {
    NL_TEXT_REPLACED,
    NL_TEXT_NAME,     /* of the id: name, category */
    NL_TEXT_METRIC,   /* of the metric: path, unit, label, description */
    NL_TEXT_METADATA, /* of the nl_metadata_kind: subject, detail */
    NL_TEXT_ADDRESS   /* of the id, which is numbered as an event's: a place in the code (dictionary.h) */
} nl_text_type;

enum { NL_TEXTS_IN_RECORD = 4 };

/* A later record for an id replaces an earlier one. */
typedef struct {
    uint32_t bytes; /* of the whole record, a multiple of 4 */
    uint32_t type;
    int32_t id;
    char texts[]; /* NL_TEXTS_IN_RECORD C strings */
} nl_text_record;

/* A step backwards counts as zero. */
static inline uint64_t nl_ticks_between(uint64_t earlier, uint64_t later)
{
    return (int64_t)(later - earlier) < 0 ? 0 : later - earlier;
}

typedef struct {
    const nl_block *block;
    uint32_t count; /* what it held at the moment of the snapshot */
} nl_block_view;

/* A process's recording at one moment. */
typedef struct {
    NL_ARRAY(nl_block_view) blocks;
    uint64_t now_ticks, reset_ticks;
    double ns_per_tick;
    uint32_t generation;
    int64_t started, heard; /* seconds since 1970; the second is that of `now_ticks` in a spool */
    nl_core_use core_use;   /* since init or the last reset; zero if it is not known */
    int spool_fault;        /* the errno with which the spool stopped growing, or 0 */
} nl_recording;

#endif
