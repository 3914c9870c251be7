/* A recording is all the blocks of one process. src/recorder and src/sampling write it, and src/snapshot reads it. */
#pragma once

#include "rawdata/cells.h"
#include "rawdata/files.h"
#include "rawdata/heap.h"
#include "rawdata/loops.h"
#include "rawdata/metadata.h"
#include "rawdata/nodes.h"
#include "rawdata/pending.h"
#include "rawdata/stack_samples.h"
#include "rawdata/steps.h"
#include "rawdata/teams.h"
#include "rawdata/timeline.h"
#include "rawdata/transfers.h"

/* It is in a header so that the fast path, which names its kind, finds an entry by constants. */
static const nl_block_type nl_block_types[] = {
    [NL_NODES] = NL_NODES_BLOCK,
    [NL_CELLS] = NL_CELLS_BLOCK,
    [NL_LOOPS] = NL_LOOPS_BLOCK,
    [NL_WARNINGS] = NL_WARNINGS_BLOCK,
    [NL_TRANSFERS] = NL_TRANSFERS_BLOCK,
    [NL_PEERS] = NL_PEERS_BLOCK,
    [NL_FILE_CALLS] = NL_FILE_CALLS_BLOCK,
    [NL_TEAMS] = NL_TEAMS_BLOCK,
    [NL_STACK_SAMPLES] = NL_STACK_SAMPLES_BLOCK,
    [NL_HEAP_HOLDERS] = NL_HEAP_HOLDERS_BLOCK,
    [NL_HEAP] = NL_HEAP_BLOCK,
    [NL_FILE_ROWS] = NL_FILE_ROWS_BLOCK,
    [NL_STEPS] = NL_STEPS_BLOCK,
    [NL_TIMELINE] = NL_TIMELINE_BLOCK,
    [NL_PENDING] = NL_PENDING_BLOCK,
    [NL_TEXTS] = {.entry_bytes = 1},
};

/* What a main thread got of a core: its CPU time, and its time in the run queue. */
typedef struct {
    uint64_t cpu_ns, queue_ns;
    uint64_t blocked_ns; /* the rest, less what it slept in recorded calls on files and waits for threads */
} nl_core_use;

/* The most that a process has had resident in its whole life, and what its host or its control group allows. */
typedef struct {
    uint64_t peak_bytes, limit_bytes;
    uint64_t peak_ticks; /* when that was first seen; 0 if at init */
} nl_memory_use;

typedef struct {
    const nl_block *block;
    uint32_t count; /* what it held when it was listed */
} nl_block_view;

/* A process's recording at one instant. */
typedef struct {
    NL_ARRAY(nl_block_view) blocks;
    uint64_t now_ticks, reset_ticks;
    double ns_per_tick;
    uint32_t generation;
    int64_t started, heard;   /* seconds since 1970; the second is that of `now_ticks` in a spool */
    nl_core_use core_use;     /* since init or the last reset; zero if it is not known */
    nl_memory_use memory_use; /* zero if it is not known */
    int spool_fault;          /* the errno with which the spool stopped growing, or 0 */
} nl_recording;
