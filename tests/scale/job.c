#include "job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rawdata/series.h"
#include "rawdata/texts.h"
#include "tables/metadata.h"

enum { BRANCHES = 10, OWN_PATHS = 3, RANKS_PER_HOST = 64, FLOPS = 1, LONGEST_RECORD = 64 };

static nl_block_view views[5];
static nl_recording recording = {.blocks = {views}, .ns_per_tick = 1, .started = 1800000000};

/* Empties a block, which is made on its first use. */
static void *start_block(nl_block_view *view, nl_block_kind kind, size_t entry_bytes)
{
    nl_block *block = (nl_block *)view->block;
    if (!block && !(block = aligned_alloc(sizeof *block, (entry_bytes / sizeof *block + 2) * sizeof *block)))
        abort();
    *block = (nl_block){.magic = NL_BLOCK_MAGIC, .kind = kind};
    *view = (nl_block_view){block, 0};
    return block + 1;
}

static nl_text_record *add_text(nl_block_view *view, nl_text_type type, int32_t id, const char *text)
{
    nl_text_record *record = memset((char *)(view->block + 1) + view->count, 0, LONGEST_RECORD);
    *record = (nl_text_record){.bytes = LONGEST_RECORD, .type = type, .id = id};
    stpcpy(record->texts, text);
    view->count += LONGEST_RECORD;
    return record;
}

static void record_texts(nl_block_view *view, const job *plan, int rank, int paths)
{
    int hosts = (plan->ranks + RANKS_PER_HOST - 1) / RANKS_PER_HOST;
    char text[40];
    if (!view->block) {
        start_block(view, NL_TEXTS, (size_t)(paths + 3) * LONGEST_RECORD);
        for (int path = 1; path <= plan->paths; path++) {
            snprintf(text, sizeof text, "event %d", path);
            nl_text_record *record = add_text(view, NL_TEXT_NAME, path, text);
            if (plan->has_timeline && path % BRANCHES == 0 && path * BRANCHES >= plan->paths)
                stpcpy(record->texts + strlen(text) + 1, "mpi");
        }
    }
    view->count = (uint32_t)plan->paths * LONGEST_RECORD;
    for (int path = plan->paths + 1; path <= paths; path++) {
        snprintf(text, sizeof text, "patch %d of rank %d", path - plan->paths, rank);
        add_text(view, NL_TEXT_NAME, path, text);
    }
    add_text(view, NL_TEXT_METRIC, FLOPS, "flops");
    add_text(view, NL_TEXT_METADATA, NL_META_PROGRAM, "simulated");
    snprintf(text, sizeof text, "node%05d", plan->shape == ALTERNATE ? rank % hosts : rank / RANKS_PER_HOST);
    add_text(view, NL_TEXT_METADATA, NL_META_HOST, text);
}

static uint32_t parent_of(const job *plan, int path)
{
    return path == 0 ? NL_NONE : path > plan->paths ? 1 : (uint32_t)(path - 1) / BRANCHES;
}

static uint64_t self_ns(int rank, int path)
{
    return 3000000000 + ((uint64_t)rank * 7919 + (uint64_t)path * 104729) % 1000003 * 997;
}

static void record_calls(nl_recorded_node *node, uint64_t calls)
{
    uint64_t each = nl_atomic_load(&node->ticks) / calls, last = nl_atomic_load(&node->ticks) - (calls - 1) * each;
    nl_u128 squares = (nl_u128)each * each * (calls - 1) + (nl_u128)last * last;
    nl_atomic_store(&node->calls, calls);
    nl_atomic_store(&node->min_ticks, each);
    nl_atomic_store(&node->max_ticks, last);
    nl_atomic_store(&node->squares_low, (uint64_t)squares);
    nl_atomic_store(&node->squares_high, (uint64_t)(squares >> 64));
}

static void record_timeline(nl_block_view *view, int rank, int paths)
{
    enum { SPREAD = 20, LEVEL = 15, SAMPLES = 1536 };
    nl_recorded_timeline *timeline = start_block(view, NL_TIMELINE, sizeof *timeline);
    memset(timeline, 0, sizeof *timeline);
    view->count = 1;
    timeline->ns = SAMPLES * nl_interval_ns(LEVEL);
    nl_series_extend(&timeline->nodes, 0, timeline->ns);
    nl_series_extend(&timeline->resident, 1000000 + (uint32_t)rank % 1000, timeline->ns);
    for (uint64_t sample = 0; sample < SAMPLES; sample++) {
        uint64_t lag = ((uint64_t)rank * 7919 + sample) * (sample * 104729 + 1) % 1000003 % SPREAD;
        nl_atomic_store(&timeline->nodes.copies[timeline->nodes.whole].values[sample],
                        1 + (sample * 611 + lag) % (uint64_t)NL_MAX(paths, 1));
    }
}

static void record_peers(nl_block_view *view, const job *plan, int rank)
{
    enum { WIDTH = 64, DEPTH = 32, AROUND = 27 };
    nl_recorded_peer *peers = start_block(view, NL_PEERS, (AROUND + 1) * sizeof *peers);
    int height = NL_MAX(plan->ranks / WIDTH / DEPTH, 1);
    view->count = 1;
    for (int i = 0; i < AROUND; i++) {
        int x = (rank % WIDTH + i % 3 + WIDTH - 1) % WIDTH, y = (rank / WIDTH % DEPTH + i / 3 % 3 + DEPTH - 1) % DEPTH;
        int z = (rank / WIDTH / DEPTH + i / 9 + height - 1) % height;
        if (i != AROUND / 2)
            peers[view->count++] = (nl_recorded_peer){
                .key = nl_pair((uint32_t)(x + WIDTH * (y + DEPTH * z)), 0), .messages = 1000, .bytes = 8000000};
    }
}

const nl_recording *job_recording(const job *plan, int rank)
{
    int paths = plan->paths + (plan->shape == OWN ? OWN_PATHS : 0);
    record_texts(&views[0], plan, rank, paths);
    if (plan->shape == ALTERNATE && rank % 2)
        paths = (plan->paths - 1) / BRANCHES;
    if (plan->shape == IRREGULAR && (uint64_t)rank * rank * 7919 % 1000003 % 2)
        paths -= plan->paths / 10;
    size_t room = (size_t)plan->paths + OWN_PATHS + 1;
    nl_recorded_node *nodes = start_block(&views[1], NL_NODES, room * sizeof *nodes);
    nl_cell *cells = start_block(&views[2], NL_CELLS, room * sizeof *cells);
    views[1].count = views[2].count = (uint32_t)paths + 1;
    for (int path = 0; path <= paths; path++) {
        nodes[path] = (nl_recorded_node){.key = nl_pair(parent_of(plan, path), path ? path : NL_ROOT_ID),
                                         .began = NL_CLOSED,
                                         .ticks = self_ns(rank, path)};
        cells[path] = (nl_cell){nl_pair((uint32_t)path, FLOPS), 1e6 * (1000 + rank % 100)};
    }
    for (int path = paths; path > 0; path--) {
        nl_increase(&nodes[parent_of(plan, path)].ticks, nl_atomic_load(&nodes[path].ticks));
        record_calls(&nodes[path], 1000 + (uint64_t)rank % 3);
    }
    record_calls(nodes, 1);
    recording.blocks.count = 3;
    if (plan->has_timeline)
        record_timeline(&views[recording.blocks.count++], rank, paths);
    if (plan->has_messages)
        record_peers(&views[recording.blocks.count++], plan, rank);
    return &recording;
}
