/* Reads and never maps: a mapping is SIGBUS when the job removes its file from another host. */
#include "readers/spool/spool_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rawdata/texts.h"
#include "snapshot/snapshot.h"
#include "transform/detail_policy.h"

/* What a block's head said. Its count is 0 until the turn of its kind. */
typedef struct {
    uint64_t offset;
    uint32_t kind, thread, bytes, count;
} block_head;

typedef struct {
    int file;
    nl_spool_header *header;
    nl_error *error;
    NL_ARRAY(block_head) blocks;
    uint64_t walked; /* the offset up to which they are listed */
} reader;

static bool refuse(const reader *work, const char *cause)
{
    return nl_fail(work->error, NESTLOG_ERROR_FILE, "%s", cause);
}

static bool read_at(const reader *work, uint64_t offset, void *into, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t got = pread(work->file, (char *)into + done, bytes - done, (off_t)(offset + done));
        if (got <= 0)
            return refuse(work, got ? strerror(errno) : "it is cut short");
        done += (size_t)got;
    }
    return true;
}

static bool is_sound(const nl_spool_header *header)
{
    const nl_spool_beat *beat = &header->beats[header->beat & 1];
    const nl_spool_job *job = &header->job;
    const double slowest_tick_ns = 1e6;
    const int64_t year_10000 = 253402300800;
    return header->first_block >= sizeof *header && header->first_block % sizeof(nl_block) == 0 &&
           header->first_block <= header->blocks_end && header->state < NL_SPOOL_STATES && header->beat <= 1 &&
           header->ending.cause < NL_ENDING_CAUSES && header->rank >= 0 && header->rank < NL_MAX_RANKS &&
           beat->ns_per_tick >= 0 && beat->ns_per_tick <= slowest_tick_ns && beat->started >= 0 &&
           beat->started < year_10000 && beat->heard >= 0 && beat->heard < year_10000 &&
           memchr(job->name, '\0', sizeof job->name) && memchr(job->ranks, '\0', sizeof job->ranks) &&
           job->threshold >= 0 && job->threshold <= 100;
}

static bool read_header(const reader *work)
{
    nl_spool_header *header = work->header;
    struct stat status;
    if (!read_at(work, 0, header, sizeof *header))
        return false;
    if (header->magic != NL_SPOOL_MAGIC)
        return refuse(work, "it does not start as a spool file does");
    if (header->version != NL_SPOOL_VERSION)
        return nl_fail(work->error, NESTLOG_ERROR_FILE,
                       "its layout is version %u, not %d; use the nestlog that the job ran with", header->version,
                       NL_SPOOL_VERSION);
    if (!is_sound(header))
        return nl_fail_damaged(work->error);
    if (fstat(work->file, &status) != 0)
        return refuse(work, strerror(errno));
    return NL_MAX(header->file_bytes, header->blocks_end) <= (uint64_t)status.st_size ||
           refuse(work, "it is cut short");
}

static uint64_t room_in(const block_head *block)
{
    return (block->bytes - sizeof(nl_block)) / nl_block_types[block->kind].entry_bytes;
}

/* Lists the blocks that have been made since the last call. */
static bool walk_on(reader *work)
{
    if (!read_header(work))
        return false;
    for (work->walked = NL_MAX(work->walked, work->header->first_block); work->walked < work->header->blocks_end;) {
        nl_block head;
        if (!read_at(work, work->walked, &head, sizeof head))
            return false;
        block_head block = {.offset = work->walked, .kind = head.kind, .thread = head.thread, .bytes = head.bytes};
        if (head.magic != NL_BLOCK_MAGIC || !head.bytes || head.bytes % sizeof head ||
            head.bytes > work->header->blocks_end - work->walked || (head.kind > NL_TEXTS && head.kind != NL_SPOOL_GAP))
            return nl_fail_damaged(work->error);
        if (head.kind < NL_TEXTS && room_in(&block) != 1u << nl_block_types[head.kind].log2_per_block)
            return nl_fail_damaged(work->error);
        if (head.kind != NL_SPOOL_GAP)
            NL_APPEND(&work->blocks, block);
        work->walked += head.bytes;
    }
    return !work->blocks.failed || nl_fail_memory(work->error);
}

static bool count_kind(reader *work, nl_block_kind kind)
{
    if (!walk_on(work))
        return false;
    NL_EACH (block_head, block, work->blocks.items, work->blocks.count) {
        if (block->kind != kind)
            continue;
        if (!read_at(work, block->offset + offsetof(nl_block, count), &block->count, sizeof block->count))
            return false;
        if (block->count > room_in(block))
            return nl_fail_damaged(work->error);
    }
    return true;
}

/* A running process adds entries while we read. Counting each kind before the kinds that it refers to, and the blocks
 * of a kind only once all are listed, leaves no entry that refers to one left out. Each count has a system
 * call of its own, since nothing orders the bytes of one read. */
static bool count_entries(reader *work)
{
    for (int kind = NL_TEXTS - 1; kind >= 0; kind--)
        if (!count_kind(work, (nl_block_kind)kind))
            return false;
    return count_kind(work, NL_TEXTS);
}

/* An event that began after the last heartbeat shows that the process lived on until then. */
static void advance_to_latest_begin(nl_recording *recording, nl_block_view view)
{
    if (view.block->kind != NL_NODES || view.block->generation != recording->generation)
        return;
    NL_EACH (const nl_recorded_node, node, (const nl_recorded_node *)(view.block + 1), view.count)
        if (node->began != NL_CLOSED)
            recording->now_ticks += nl_ticks_between(recording->now_ticks, node->began);
}

/* Only the part of a block that is in use. The caller frees it. */
static nl_block *copy_block(const reader *work, const block_head *seen)
{
    size_t entry_bytes = nl_block_types[seen->kind].entry_bytes;
    size_t bytes = (seen->count * entry_bytes + 2 * sizeof(nl_block) - 1) / sizeof(nl_block) * sizeof(nl_block);
    nl_block *block = aligned_alloc(sizeof *block, bytes);
    if (block ? read_at(work, seen->offset, block, bytes) : nl_fail_memory(work->error)) {
        block->kind = seen->kind; /* as they were checked */
        block->thread = seen->thread;
        return block;
    }
    free(block);
    return NULL;
}

static bool copy_recording(reader *work, nl_recording *recording)
{
    const nl_spool_beat *beat = &work->header->beats[work->header->beat];
    *recording = (nl_recording){.now_ticks = beat->now_ticks,
                                .reset_ticks = beat->reset_ticks,
                                .ns_per_tick = beat->ns_per_tick,
                                .generation = beat->generation,
                                .started = beat->started,
                                .heard = beat->heard,
                                .core_use = beat->core_use,
                                .memory_use = beat->memory_use,
                                .spool_fault = work->header->fault};
    if (!NL_RESERVE(&recording->blocks, work->blocks.count))
        return nl_fail_memory(work->error);
    NL_EACH (const block_head, seen, work->blocks.items, work->blocks.count) {
        nl_block_view view = {.block = copy_block(work, seen), .count = seen->count};
        if (!view.block)
            return false;
        recording->blocks.items[recording->blocks.count++] = view;
        if (work->header->state != NL_SPOOL_FINISHED)
            advance_to_latest_begin(recording, view);
    }
    return true;
}

nl_profile *nl_read_spool_file(int file, nl_spool_options wanted, nl_symbolizer *symbolizer, nl_spool_header *header,
                               nl_error *error)
{
    reader work = {.file = file, .header = header, .error = error};
    nl_recording recording = {0};
    nl_profile *profile = NULL;
    bool is_counted = count_entries(&work);
    if (is_counted && (wanted.is_finished || (wanted.exit_is_finish && header->ending.cause == NL_ENDED_BY_EXIT))) {
        header->state = NL_SPOOL_FINISHED;
        header->ending = (nl_ending){0};
    }
    if (is_counted && copy_recording(&work, &recording)) {
        nl_symbolizer_add_all(symbolizer, &recording);
        nl_snapshot_options options = {.rank = header->rank,
                                       .keeps_rows = !wanted.omits_rows && header->keeps_rows,
                                       .is_from_file = true,
                                       .is_final = header->state == NL_SPOOL_FINISHED,
                                       .is_recovered = header->state != NL_SPOOL_FINISHED,
                                       .symbols = &symbolizer->symbols};
        if ((profile = nl_snapshot(&recording, options, error)))
            profile->about.threshold = header->job.threshold;
        if (header->keeps_rows == NL_DETAILED_IF_OUTLIER)
            nl_outlier_ranks_offer(profile);
    }
    NL_EACH (nl_block_view, view, recording.blocks.items, recording.blocks.count)
        free((void *)view->block);
    free(recording.blocks.items);
    free(work.blocks.items);
    return profile;
}
