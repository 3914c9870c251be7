/* A *decoded recording* has the paths of all threads as nodes of one builder, and what each thread did in them. The
 * tables make their items from it. Decoding changes nothing in the recording, and trusts only the sizes of its blocks,
 * since a spool file may be damaged. */
#pragma once

#include "snapshot/decode/frames.h"
#include "snapshot/decode/name_table.h"

typedef struct {
    int32_t rank;
    bool keeps_rows;
    bool is_final; /* the run is over, so the root is not open */
    bool is_from_file;
    bool is_recovered;              /* from the spool of a run that did not finish: marks the position */
    const nl_symbol_cache *symbols; /* without one, functions go by library and offset */
} nl_snapshot_options;

/* One thread in one node of the builder. A call that is open counts up to now. */
typedef struct {
    uint32_t node, thread;
    uint64_t calls, time_ns, self_ns, outside_mpi_ns;
    uint64_t call_min_ns, call_max_ns;
    double call_scatter;
    bool is_open;
} nl_thread_times;

/* One thread's inclusive amount of one metric in one node of the builder. */
typedef struct {
    uint32_t node, metric, thread;
    double amount;
} nl_thread_amount;

/* A part of the main thread's self time in one node of the builder, which samples have shown not to be compute. */
typedef struct {
    uint32_t node;
    nl_activity activity;
    uint64_t ns;
} nl_sampled_activity;

/* The innermost open event of a thread, and the age of that call. */
typedef struct {
    uint32_t node, thread;
    uint64_t age_ns;
} nl_thread_position;

/* An open event of the main thread, and the event that it is in. Both are nodes of the builder. */
typedef struct {
    uint32_t node, parent;
    uint64_t age_ns;
} nl_open_call;

/* The main thread at one sample time. */
typedef struct {
    uint32_t node; /* in the builder */
    uint32_t resident_kib;
    uint32_t frame; /* its latest sample's entry, perhaps with NL_STALE; or 0 */
    nl_activity activity;
} nl_timeline_sample;

/* All zero if the heap was not sampled. */
typedef struct {
    uint64_t peak_bytes, peak_ticks, period_bytes;
    int before_end; /* in a holder's history, the latest checkpoint that is not in the last twentieth of the run */
} nl_decoded_heap;

typedef struct {
    uint32_t frame, node; /* its entry among the sampled frames, and its node in the builder */
    double bytes[NL_HEAP_AMOUNTS];
    double history[1 + NL_KEPT_CHECKPOINTS]; /* what it holds, and then what it held at each checkpoint */
} nl_decoded_holder;

typedef struct {
    const nl_recording *recording;
    nl_snapshot_options options;
    nl_error *error;
    nl_builder builder;
    nl_name_table name_table;
    NL_ARRAY(nl_thread_times) thread_times;           /* thread after thread */
    NL_ARRAY(nl_thread_amount) thread_amounts;        /* sorted by node, metric and thread */
    NL_ARRAY(nl_sampled_activity) sampled_activities; /* in any order, and perhaps in several parts */
    nl_frames frames;
    nl_decoded_heap heap;
    NL_ARRAY(nl_decoded_holder) holders;
    uint32_t innermost;                            /* the main thread's open node */
    NL_ARRAY(nl_thread_position) thread_positions; /* of the main thread, and of each worker that has an event open */
    NL_ARRAY(nl_open_call) open_calls;
    bool has_timeline;
    uint64_t timeline_origin;
    nl_sample_window timeline_window;
    NL_ARRAY(nl_timeline_sample) timeline_samples; /* one for each time in the window */
    NL_ARRAY(nl_placed) built_nodes; /* for each recorded one; its node is NL_NONE if unused since the last reset */
    NL_ARRAY(nl_span) threads;       /* in `built_nodes` */
    NL_ARRAY(nl_block_view) blocks;  /* the recording's, thread after thread */
} nl_decoded;

/* Call nl_decoded_free whether it fails or not. */
bool nl_decode(nl_decoded *decoded, const nl_recording *recording, nl_snapshot_options options, nl_error *error);
void nl_decoded_free(nl_decoded *decoded);

/* Sorts `thread_amounts` again, after some were added. */
void nl_decoded_sort_amounts(nl_decoded *decoded);

uint64_t nl_decoded_ns(const nl_decoded *decoded, uint64_t ticks);

/* Walks over the entries of one kind that were made or reset since the last reset, thread after thread:
 *
 *     for (nl_entries each = {.kind = NL_LOOPS}; nl_decoded_next(decoded, &each);)
 */
typedef struct {
    nl_block_kind kind;
    uint32_t thread;
    const void *entry;
    uint32_t block, in_block, index;
} nl_entries;

bool nl_decoded_next(const nl_decoded *decoded, nl_entries *each);

/* The same for those of one thread. */
bool nl_decoded_next_of_thread(const nl_decoded *decoded, nl_entries *each);

/* The same for all entries of one thread, however old, from the table's first on. */
bool nl_decoded_next_any(const nl_decoded *decoded, nl_entries *each);

/* The builder's node for one of the main thread's; NL_NONE if it has no such node, or has not used it since the reset.
 */
uint32_t nl_decoded_main_node(const nl_decoded *decoded, uint32_t index);

/* For the kinds that have a block for each entry: the next block from *position on, or NULL. */
const nl_block *nl_decoded_next_block(const nl_decoded *decoded, nl_block_kind kind, uint32_t *position);

/* Whether the block's thread has seen the last reset. */
bool nl_decoded_is_current(const nl_decoded *decoded, const nl_block *block);
bool nl_decoded_entry_is_current(const nl_decoded *decoded, const nl_entries *each);

/* The builder's node for an entry whose key starts with a node's index, or NL_NONE. A damaged key sets the error. */
uint32_t nl_decoded_node(const nl_decoded *decoded, const nl_entries *each);
