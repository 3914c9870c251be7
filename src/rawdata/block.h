/* A block is a stretch of memory that holds entries of one kind. Blocks never move and hold no pointers, so the same
 * bytes serve in memory and in a mapped file. Entries are only appended.
 *
 * An atomic field other than `job_end` has one writer, its thread, and any thread may read it; a reader that catches a
 * thread in mid-call may miss that call. A change to the layout of any kind needs a new NL_SPOOL_VERSION. */
#pragma once

#include <stdatomic.h>

#include "base/array.h"

#define NL_BLOCK_MAGIC 0x4e4c424bu
#define NL_MAX_PATHS 4000000          /* on one thread */
#define NL_CLOSED (UINT64_C(1) << 63) /* in place of the tick at which something began */

/* These order nothing, so they are for figures, and never for publishing other data (docs/ordering.md). */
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
    NL_FILE_CALLS,
    NL_TEAMS,
    NL_THREAD_TABLES,
    NL_STACK_SAMPLES = NL_THREAD_TABLES,
    NL_HEAP_HOLDERS,
    NL_HEAP,
    NL_FILE_ROWS,
    NL_STEPS,
    NL_TIMELINE,
    NL_PENDING,
    NL_TEXTS
} nl_block_kind;

/* How a kind describes itself, in its own header. recording.h lists them. */
typedef struct {
    uint32_t entry_bytes, log2_per_block;
    uint32_t most_entries; /* its budget: for each thread, or for the process */
    /* Clears the figures of an entry, and keeps its key. Without it, all that follows the key becomes zero. A kind that
     * has a block for each entry is not reset this way: its writer starts it anew. */
    void (*reset)(void *entry, uint64_t now_ticks);
} nl_block_type;

/* The entries follow it. The blocks of one table are in the order in which they were made. */
typedef struct {
    _Alignas(64) uint32_t magic;
    uint32_t kind, thread;
    uint32_t bytes;              /* of the whole block */
    _Atomic uint32_t count;      /* entries in use; for NL_TEXTS, bytes */
    _Atomic uint32_t generation; /* behind the process's: its thread has not yet seen the latest reset */
    _Atomic uint64_t job_end;    /* only in a thread's first block of nodes, and described in nodes.h */
} nl_block;

/* Each entry of a thread's tables starts with a key of two halves. Entry 0 is the root, or is not used. */
static inline uint64_t nl_pair(uint32_t high, int32_t low)
{
    return (uint64_t)high << 32 | (uint32_t)low;
}

/* A step backwards counts as zero. */
static inline uint64_t nl_ticks_between(uint64_t earlier, uint64_t later)
{
    return (int64_t)(later - earlier) < 0 ? 0 : later - earlier;
}
