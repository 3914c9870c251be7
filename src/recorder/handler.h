/* A *handler* is one thread's recorder: its event stack, and its tables. Only that thread writes to it.
 *
 *   id         an event (positive) or a stage (negative), as the registry gave it out
 *   node       one path on this thread, found by the pair (index of the parent's node, id)
 *   level      an entry of the event stack: one call that has begun and not ended
 *   fast path  a begin or an end on a known path: one probe, one read of the clock, and no lock (begin_end.c)
 *   epoch      a counter of the process that grows when handlers have something to catch up with (process.h)
 *   generation the number of resets so far
 *   place      a node of some thread, under which a worker puts its outermost events (place.h)
 *   tick       a unit of the clock, which only a snapshot turns into nanoseconds
 *
 * Invariants: levels <= top <= levels + NL_MAX_DEPTH. A node's index is above its parent's. A key is in a table once.
 * `unrecorded_levels` counts the open levels that have NL_IS_UNRECORDED. */
#pragma once

#include <sys/types.h>

#include "rawdata/jobs.h"
#include "recorder/metrics/builtin_state.h"
#include "recorder/pair_map.h"
#include "recorder/process.h"

#define NL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define NL_INLINE __attribute__((always_inline)) static inline

/* On a cache line of its own, so that its speed does not depend on what the linker puts before it. */
#define NL_FAST_PATH __attribute__((aligned(64)))

typedef enum {
    NL_SLOW_CHILDREN = 1, /* the begin of a child needs more than the fast path does */
    NL_SLOW_END = 2,      /* its own end needs more than the fast path does, as it does with any flag */
    NL_IS_LOOP = 4,
    NL_IS_UNRECORDED = 8, /* it began while paused or past a limit, and borrows the node of its parent */
    NL_IS_LOST = 16,      /* it began past a limit, so nothing inside it is recorded either */
    NL_HAS_STEPS = 32,    /* the time of each of its passes, or of its calls, is kept as a step */
    NL_IS_STEP = 64       /* it is the event that NESTLOG_STEP names, whose calls are the steps */
} nl_level_flag;

typedef struct {
    nl_recorded_node *node;
    nestlog_id id;
    uint32_t flags;
    uint32_t index;
    uint32_t loop;            /* only with NL_IS_LOOP: its entry in NL_LOOPS */
    struct nl_stepped *steps; /* only with NL_HAS_STEPS */
} nl_level;

typedef struct nl_handler {
    /* A fast path runs while its epoch equals nl_epoch. All are 0 while every call needs the slow path. */
    int64_t any_clock_epoch; /* for any clock, with external counters or stacks too */
    int64_t end_epoch;       /* for the cycle counter, without external counters */
    int64_t begin_epoch;     /* the same, without stacks */
    nl_level *top;
    uint64_t next_sample_ticks; /* the next timeline sample is due at this tick */
    nestlog_id step_id;         /* as in `shared`, on the main thread */
    struct {
        uint64_t key;
        nl_cell *cell;
    } recent_cells[8]; /* by the low bits of the metric: adds in a row skip the probe */
    nl_pair_map tables[NL_THREAD_TABLES];
    nl_level levels[NL_MAX_DEPTH + 1]; /* the first is the root, or a worker's place */

    uint32_t number;         /* 0 is the main thread's */
    _Atomic pid_t thread_id; /* the kernel's; 0 while no thread has this handler */
    int64_t seen_epoch;
    uint32_t seen_revision;
    nl_shared shared;
    nestlog_place attached, base; /* where the user wants outermost events, and where the first level is now */
    uint32_t base_depth;
    nestlog_place region_place; /* with stacks: where its latest region of GCC's OpenMP was started, or 0 */
    bool is_in_region;
    uint32_t pauses, unrecorded_levels;
    bool is_fencing;
    uint64_t calls_too_deep;    /* open, and above the top level */
    nestlog_id closed_early[8]; /* by the latest crossed end; their own ends are no new mistake */
    uint8_t distinct_warnings[NL_METADATA_KINDS];
    NL_ARRAY(uint64_t) inherited_ticks; /* what each node had from earlier threads */
    struct nl_call_sites *sites;        /* NULL unless stacks have been on (callers/call_sites.h) */
    nl_builtin_state builtin;
    uint32_t external_counters; /* a bit for each that it reads (metrics/external.h) */
    _Atomic(struct nl_handler *) next, next_in_bucket;
    struct nl_handler *next_idle;
} nl_handler;

/* Both need the lock, and fail if out of memory. The second adds what a handler always has, unless it is there: the
 * root, and an entry in which to count a lack of memory. */
nl_handler *nl_handler_new(void);
bool nl_handler_init_tables(nl_handler *handler);

/* The main thread's, from which `next` leads to all the others; NULL before the root opens. */
nl_handler *nl_handler_first(void);

/* NULL if there is none. It takes no lock. */
nl_handler *nl_handler_numbered(uint32_t number);

/* Finds the entry with the key of `blank`, or adds `blank`. A failure counts as a warning about `id`. */
nestlog_status nl_handler_entry(nl_handler *handler, nl_block_kind kind, const void *blank, nestlog_id id,
                                nl_found *found);

/* Counts one misuse, or several. */
void nl_count_warning(nl_handler *handler, nl_metadata_kind kind, int32_t subject, nestlog_id detail);
void nl_count_warnings(nl_handler *handler, nl_metadata_kind kind, int32_t subject, nestlog_id detail, uint64_t count);

static inline nestlog_place nl_place_of(uint32_t thread, uint32_t index)
{
    return (uint64_t)(thread + 1) << 32 | index;
}

static inline uint32_t nl_thread_of_place(nestlog_place place)
{
    return (uint32_t)(place >> 32) - 1;
}

/* `loop` and `steps` are left as they are, since they are read only under their flags. */
static inline void nl_level_start(nl_level *level, nestlog_id id, nl_found node, uint32_t flags)
{
    level->node = node.entry;
    level->id = id;
    level->flags = flags;
    level->index = node.index;
}

/* The nearest level from this one down that has a node of its own. */
static inline const nl_level *nl_recorded_level(const nl_level *level)
{
    while (level->flags & NL_IS_UNRECORDED)
        level--;
    return level;
}

static inline nl_recorded_node nl_blank_node(uint64_t key)
{
    return (nl_recorded_node){.key = key, .began = NL_CLOSED, .min_ticks = UINT64_MAX};
}

static inline nl_recorded_node *nl_handler_node(const nl_handler *handler, uint32_t index)
{
    return nl_pair_map_at(&handler->tables[NL_NODES], NL_NODES, index);
}

static inline nl_job_end *nl_job_end_of(const nl_handler *handler)
{
    return &((nl_block *)handler->tables[NL_NODES].entries[0] - 1)->job_end;
}

/* Whether the events that this thread has open are over, though it has yet to hear of that. Safe in a signal handler,
 * and from any thread: the count, which nl_pair_map_add releases, publishes the address of the first block. */
static inline bool nl_handler_is_idle(const nl_handler *handler)
{
    return atomic_load_explicit(&handler->tables[NL_NODES].count, memory_order_acquire) &&
           nl_job_is_over(nl_atomic_load(nl_job_end_of(handler)));
}
