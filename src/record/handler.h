/* A thread's recorder: its stack, and its tables. Only its thread touches it, but for the tables' atomic fields. */
#ifndef NL_HANDLER_H
#define NL_HANDLER_H

#include "record/meters.h"
#include "record/pair_map.h"
#include "record/process.h"

#define NL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* On a cache line of its own, so that its speed does not depend on what the linker puts before it. */
#define NL_FAST_PATH __attribute__((aligned(64)))

typedef enum {
    NL_SLOW_CHILDREN = 1, /* a begin inside it has more to do than the fast path does */
    NL_SLOW_END = 2,
    NL_IS_LOOP = 4,
    NL_IS_UNRECORDED = 8, /* begun while paused or past a limit: its node is the enclosing level's */
    NL_IS_LOST = 16       /* past a limit, and so is all inside it */
} nl_level_flag;

typedef struct {
    nl_recorded_node *node;
    uint32_t index;
    nestlog_id id;
    uint32_t flags;
} nl_level;

typedef struct nl_handler {
    /* The fast paths run while this equals nl_epoch. It is 0 when every call needs the slow ones. */
    int64_t quick_epoch;
    nl_level *top;
    struct {
        uint64_t key;
        nl_cell *cell;
    } recent_cells[8]; /* by the low bits of the metric: adds in a row skip the probe */
    nl_pair_map tables[NL_THREAD_TABLES];
    nl_level levels[NL_MAX_DEPTH + 1]; /* the first is the root, or a worker's place */

    uint32_t number; /* 0 is the main thread's */
    int64_t seen_epoch;
    uint32_t seen_revision;
    nl_shared shared;
    nestlog_place attached, base; /* where the user wants outermost events, and where the first level is now */
    uint32_t base_depth;
    uint32_t pauses, unrecorded_levels;
    uint64_t calls_too_deep;    /* open, and above the top level */
    nestlog_id closed_early[8]; /* by the latest crossed end; their own ends are no new mistake */
    uint8_t distinct_notes[NL_FACT_KINDS];
    nl_meter_state meters;
    _Atomic(struct nl_handler *) next;
    struct nl_handler *next_idle;
} nl_handler;

/* Never NULL: a thread without a handler has one whose fast paths never run. */
extern NL_HIDDEN _Thread_local nl_handler *nl_this_handler __attribute__((tls_model("initial-exec")));

/* This thread's, made if need be and brought up to date. The first one made opens the root. NULL if out of memory. */
nl_handler *nl_handler_get(void);

/* The same, but NULL if the thread has none. */
nl_handler *nl_handler_if_any(void);

/* Decides whether the fast paths may run, after a slow one has changed the handler. */
void nl_handler_settle(nl_handler *handler);

/* The main thread's, from which `next` leads to all the others; NULL before the root opens. */
nl_handler *nl_handler_first(void);

/* Finds the entry with the key of `blank`, or adds `blank`. A failure is noted against `id`. */
nestlog_status nl_handler_entry(nl_handler *handler, nl_block_kind kind, const void *blank, nestlog_id id,
                                nl_found *found);

/* Counts one misuse. */
void nl_handler_note(nl_handler *handler, nl_fact_kind kind, int32_t subject, nestlog_id detail);

static inline nl_recorded_node nl_blank_node(uint64_t key)
{
    return (nl_recorded_node){.key = key, .began = NL_CLOSED, .min_ticks = UINT64_MAX};
}

static inline nl_recorded_node *nl_handler_node(const nl_handler *handler, uint32_t index)
{
    return nl_pair_map_at(&handler->tables[NL_NODES], NL_NODES, index);
}

#endif
