/* Works out each thread's times by themselves, so that self time is right however the threads differ. */
#include "snapshot/decode/decoded.h"

#include <math.h>
#include <stdlib.h>

#include "profile/query.h"

/* Bounds what a damaged recording can do to sums: 2^61 ns is 73 years. */
#define LONGEST 0x1p61L

/* One of a thread's recorded nodes. */
typedef struct {
    uint64_t calls, ticks, min_ticks, max_ticks;
    uint64_t open_ticks; /* of the call that is under way */
    nl_u128 squares;
    uint64_t time_ns, self_ns, outside_mpi_ns;
    uint64_t children_ns, children_outside_mpi_ns;
    uint32_t parent;
    nl_placed at; /* in the builder */
    nestlog_id id;
    bool is_open, is_used;
} path;

typedef struct {
    uint32_t path, metric;
    double amount;
} own_amount;

typedef struct {
    nl_decoded *decoded;
    uint32_t thread;
    NL_ARRAY(path) paths;
    NL_ARRAY(own_amount) amounts;
    uint32_t innermost; /* of the open paths, or 0 */
} thread_reader;

uint64_t nl_decoded_ns(const nl_decoded *decoded, uint64_t ticks)
{
    long double ns = ticks * (long double)decoded->recording->ns_per_tick;
    return (uint64_t)(ns < LONGEST ? ns : LONGEST);
}

bool nl_decoded_is_current(const nl_decoded *decoded, const nl_block *block)
{
    return atomic_load_explicit(&block->generation, memory_order_acquire) == decoded->recording->generation;
}

/* --- Paths --- */

static void add_call(path *read, uint64_t ticks)
{
    read->min_ticks = read->calls ? NL_MIN(read->min_ticks, ticks) : ticks;
    read->max_ticks = NL_MAX(read->max_ticks, ticks);
    read->squares += (nl_u128)ticks * ticks;
    read->ticks += ticks;
    read->calls++;
}

static bool read_paths(thread_reader *work)
{
    const nl_recording *recording = work->decoded->recording;
    uint64_t job_end = NL_NO_JOB;
    for (nl_entries each = {.kind = NL_NODES, .thread = work->thread}; nl_decoded_next_any(work->decoded, &each);) {
        if (work->thread && !work->paths.count)
            job_end = work->decoded->blocks.items[each.block].block->job_end;
        const nl_recorded_node *node = each.entry;
        bool current = nl_decoded_entry_is_current(work->decoded, &each);
        path read = {
            .parent = (uint32_t)(node->key >> 32) & ~NL_STAND_IN, .id = (int32_t)node->key, .at.node = NL_NONE};
        if (work->paths.count && read.parent >= work->paths.count)
            return nl_fail_damaged(work->decoded->error);
        if (current && (read.calls = atomic_load_explicit(&node->calls, memory_order_acquire))) {
            read.ticks = atomic_load_explicit(&node->ticks, memory_order_acquire);
            read.max_ticks = nl_atomic_load(&node->max_ticks);
            read.min_ticks = nl_atomic_load(&node->min_ticks);
            read.squares = (nl_u128)nl_atomic_load(&node->squares_high) << 64 | nl_atomic_load(&node->squares_low);
        }
        uint64_t began = nl_atomic_load(&node->began); /* after the totals: an end closes first, so none counts twice */
        uint64_t since = current ? began : recording->reset_ticks;
        if (began != NL_CLOSED && job_end & NL_JOB_ENDED) {
            add_call(&read, nl_ticks_between(since, job_end & ~NL_JOB_ENDED));
        } else if (began != NL_CLOSED && job_end != NL_JOB_WAS_RESET) {
            read.is_open = true;
            work->innermost = work->paths.count; /* a child comes after its parent */
            read.open_ticks = nl_ticks_between(since, recording->now_ticks);
            add_call(&read, read.open_ticks);
        }
        read.is_used = read.calls > 0;
        NL_APPEND(&work->paths, read);
        if (work->paths.failed)
            return nl_fail_memory(work->decoded->error);
    }
    return true;
}

static bool is_address(const thread_reader *work, uint32_t index)
{
    return index && nl_name_table_address(&work->decoded->name_table, work->paths.items[index].id);
}

static nl_placed place_event(nl_decoded *decoded, nl_placed parent, nestlog_id id)
{
    uint32_t name = nl_name_table_name(&decoded->name_table, id);
    return nl_placed_in_event(parent, nl_builder_node(&decoded->builder, parent.node, name));
}

static bool is_call(const thread_reader *work, uint32_t index)
{
    const nl_profile *profile = work->decoded->builder.profile;
    return nl_node_meaning(profile, &profile->nodes.items[work->paths.items[index].at.node]).call != NL_NO_CALL;
}

/* Gives the builder a node for each path that was used since the last reset, or holds one that was. */
static bool place_paths(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    const nl_profile *profile = decoded->builder.profile;
    path *paths = work->paths.items;
    for (uint32_t i = work->paths.count - 1; i > 0; i--) {
        paths[paths[i].parent].is_used |= paths[i].is_used;
        if (is_address(work, paths[i].parent) && !is_address(work, i)) /* its calls are those of MPI from there */
            paths[paths[i].parent].calls += paths[i].calls;
    }
    paths[0].at = (nl_placed){.node = 0, .own_line = NL_NONE};
    for (uint32_t i = 1; i < work->paths.count; i++) {
        if (!paths[i].is_used)
            continue;
        const char *address = nl_name_table_address(&decoded->name_table, paths[i].id);
        nl_placed parent = paths[paths[i].parent].at;
        nl_line_figures passed = {.mpi_calls = paths[i].calls};
        paths[i].at = address ? nl_frames_place(&decoded->frames, parent, address, passed)
                              : place_event(decoded, parent, paths[i].id);
        if (profile->names.failed || profile->nodes.failed || decoded->frames.lines.failed)
            return nl_fail_memory(decoded->error);
        if (paths[i].at.node == NL_NONE || profile->nodes.items[paths[i].at.node].depth > NL_MAX_DEPTH)
            return nl_fail_damaged(decoded->error);
    }
    return true;
}

/* Events get their figures as if no function stood between them. */
static void pass_over_functions(thread_reader *work)
{
    for (uint32_t i = 1; work->decoded->name_table.has_addresses && i < work->paths.count; i++) {
        path *own = &work->paths.items[i];
        if (is_address(work, own->parent))
            own->parent = work->paths.items[own->parent].parent;
        own->is_used &= !is_address(work, i);
    }
}

static bool add_open_calls(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    NL_EACH (const path, own, work->paths.items + 1, work->paths.count - 1) {
        if (!own->is_open || !own->is_used)
            continue;
        nl_open_call call = {.node = own->at.node,
                             .parent = work->paths.items[own->parent].at.node,
                             .age_ns = nl_decoded_ns(decoded, own->open_ticks)};
        NL_APPEND(&decoded->open_calls, call);
    }
    return !decoded->open_calls.failed || nl_fail_memory(decoded->error);
}

/* --- Times --- */

static bool work_out_times(thread_reader *work)
{
    const nl_profile *profile = work->decoded->builder.profile;
    for (uint32_t i = work->paths.count; i--;) { /* children first */
        path *own = &work->paths.items[i];
        if (!own->is_used)
            continue;
        bool is_mpi = nl_node_is_mpi(profile, &profile->nodes.items[own->at.node]);
        uint64_t measured_ns = nl_decoded_ns(work->decoded, own->ticks);
        own->time_ns = NL_MAX(measured_ns, own->children_ns);
        own->self_ns = own->time_ns - own->children_ns;
        own->outside_mpi_ns = is_mpi ? 0 : own->self_ns + own->children_outside_mpi_ns;
        if (!i)
            break;
        if (own->at.own_line != NL_NONE && is_call(work, i)) /* which has no samples to give the line its time */
            work->decoded->frames.lines.items[own->at.own_line].of.self_ns += own->self_ns;
        path *parent = &work->paths.items[own->parent];
        if (__builtin_add_overflow(parent->children_ns, own->time_ns, &parent->children_ns))
            return nl_fail_damaged(work->decoded->error);
        parent->children_outside_mpi_ns += own->outside_mpi_ns;
    }
    return true;
}

static void add_twin(path *into, const path *twin)
{
    if (twin->calls) {
        into->min_ticks = into->calls ? NL_MIN(into->min_ticks, twin->min_ticks) : twin->min_ticks;
        into->max_ticks = NL_MAX(into->max_ticks, twin->max_ticks);
    }
    into->calls += twin->calls;
    into->ticks += twin->ticks;
    into->squares += twin->squares;
    into->time_ns += twin->time_ns;
    into->self_ns += twin->self_ns;
    into->outside_mpi_ns += twin->outside_mpi_ns;
    into->is_open |= twin->is_open;
}

/* A worker may reach one node by several paths: under its own parent, and under stand-ins for that parent. So may an
 * MPI call, from several lines of one function. */
static bool join_twins(thread_reader *work)
{
    uint32_t *first = nl_zeroed(work->decoded->builder.profile->nodes.count, sizeof *first);
    if (!first)
        return nl_fail_memory(work->decoded->error);
    for (uint32_t i = 1; i < work->paths.count; i++) {
        path *own = &work->paths.items[i];
        if (own->is_used && first[own->at.node]) {
            add_twin(&work->paths.items[first[own->at.node]], own);
            own->is_used = false;
        } else if (own->is_used) {
            first[own->at.node] = i;
        }
    }
    free(first);
    return true;
}

/* calls * sum of squares - sum^2, in steps that neither overflow nor cancel. */
static double call_scatter(const nl_decoded *decoded, const path *own)
{
    nl_u128 squared_sum = (nl_u128)own->ticks * own->ticks, expected = squared_sum / own->calls;
    if (own->squares <= expected)
        return 0;
    long double scale = decoded->recording->ns_per_tick;
    long double scatter = (long double)(own->squares - expected) * own->calls - (uint64_t)(squared_sum % own->calls);
    return rint((double)(scatter * scale * scale));
}

static bool add_thread_times(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    if (!NL_RESERVE(&decoded->thread_times, work->paths.count) || !NL_RESERVE(&decoded->built_nodes, work->paths.count))
        return nl_fail_memory(decoded->error);
    NL_EACH (const path, own, work->paths.items, work->paths.count) {
        NL_APPEND_TO(&decoded->threads.items[work->thread], &decoded->built_nodes, own->at);
        if (!own->is_used)
            continue;
        decoded->thread_times.items[decoded->thread_times.count++] =
            (nl_thread_times){.node = own->at.node,
                              .thread = work->thread,
                              .calls = own->calls,
                              .time_ns = own->time_ns,
                              .self_ns = own->self_ns,
                              .outside_mpi_ns = own->outside_mpi_ns,
                              .call_min_ns = nl_decoded_ns(decoded, NL_MIN(own->min_ticks, own->max_ticks)),
                              .call_max_ns = nl_decoded_ns(decoded, own->max_ticks),
                              .call_scatter = own->calls > 1 ? call_scatter(decoded, own) : 0,
                              .is_open = own->is_open};
    }
    return true;
}

/* --- Amounts --- */

/* The index of the node that an entry's key starts with, which is in use if the entry `counts`. NL_NONE if it does not,
 * or is damaged. */
static uint32_t use_path(thread_reader *work, const nl_entries *each, bool counts)
{
    uint32_t index = (uint32_t)(*(const uint64_t *)each->entry >> 32);
    if (index >= work->paths.count) {
        nl_fail_damaged(work->decoded->error);
        return NL_NONE;
    }
    work->paths.items[index].is_used |= counts;
    return counts ? index : NL_NONE;
}

static void add_own_amount(thread_reader *work, const nl_entries *each, uint32_t metric, double amount)
{
    own_amount read = {
        .path = use_path(work, each, amount != 0 && metric != NL_NONE), .metric = metric, .amount = amount};
    if (read.path != NL_NONE)
        NL_APPEND(&work->amounts, read);
}

static void read_cells(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    for (nl_entries each = {.kind = NL_CELLS, .thread = work->thread}; nl_decoded_next_of_thread(decoded, &each);) {
        const nl_cell *cell = each.entry;
        uint32_t metric = nl_name_table_metric(&decoded->name_table, (int32_t)cell->key);
        double amount = nl_kept_finite(nl_atomic_load(&cell->amount));
        if (amount != 0 && metric == NL_NONE)
            nl_fail_damaged(decoded->error);
        add_own_amount(work, &each, metric, amount);
    }
}

static void read_traffic(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    uint32_t metrics[NL_TRAFFIC_AMOUNTS];
    for (int i = 0; i < NL_TRAFFIC_AMOUNTS; i++)
        metrics[i] = nl_profile_find_metric(decoded->builder.profile, nl_traffic_paths[i]);
    for (nl_entries each = {.kind = NL_TRANSFERS, .thread = work->thread}; nl_decoded_next_of_thread(decoded, &each);) {
        const nl_recorded_transfers *transfers = each.entry;
        for (int i = 0; i < NL_TRAFFIC_AMOUNTS; i++)
            add_own_amount(work, &each, metrics[i], (double)nl_atomic_load(&transfers->amounts[i]));
    }
}

static void read_file_bytes(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    uint32_t read = nl_profile_find_metric(decoded->builder.profile, NL_FILE_BYTES_READ);
    uint32_t written = nl_profile_find_metric(decoded->builder.profile, NL_FILE_BYTES_WRITTEN);
    for (nl_entries each = {.kind = NL_FILE_CALLS, .thread = work->thread};
         nl_decoded_next_of_thread(decoded, &each);) {
        const nl_recorded_file_calls *calls = each.entry;
        add_own_amount(work, &each, nl_op_of_calls(calls) == NL_FILE_READ ? read : written,
                       (double)nl_atomic_load(&calls->bytes));
    }
}

/* An event that has not been entered since the last reset may still hold memory. */
static void use_paths_that_hold_memory(thread_reader *work)
{
    for (nl_entries each = {.kind = NL_HEAP_HOLDERS}; nl_decoded_next_of_thread(work->decoded, &each);) {
        const nl_recorded_holder *holder = each.entry;
        uint32_t index = nl_index_of_foreign_node((uint32_t)holder->key);
        if ((uint32_t)holder->key == nl_foreign_node(work->thread, index) && index < work->paths.count)
            work->paths.items[index].is_used |= nl_atomic_load(&holder->held) || nl_atomic_load(&holder->held_at_peak);
    }
}

/* Those of the thread's tables that can put a path to use. */
static bool read_tables(thread_reader *work)
{
    read_cells(work);
    read_traffic(work);
    read_file_bytes(work);
    if (work->decoded->recording->generation)
        use_paths_that_hold_memory(work);
    for (nl_entries each = {.kind = NL_TEAMS, .thread = work->thread}; nl_decoded_next_of_thread(work->decoded, &each);)
        use_path(work, &each, nl_atomic_load(&((const nl_recorded_team *)each.entry)->regions));
    return work->amounts.failed ? nl_fail_memory(work->decoded->error) : work->decoded->error->status == NESTLOG_OK;
}

static int compare_metrics(const void *a, const void *b)
{
    return NL_COMPARE(((const own_amount *)a)->metric, ((const own_amount *)b)->metric);
}

/* Takes each metric up the thread's tree. */
static bool add_thread_amounts(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    double *inclusive = nl_zeroed(work->paths.count, sizeof *inclusive);
    if (!inclusive)
        return nl_fail_memory(decoded->error);
    nl_sort(work->amounts.items, work->amounts.count, sizeof(own_amount), compare_metrics);
    for (uint32_t next = 0; next < work->amounts.count;) {
        uint32_t metric = work->amounts.items[next].metric;
        for (; next < work->amounts.count && work->amounts.items[next].metric == metric; next++) {
            const own_amount *own = &work->amounts.items[next];
            inclusive[own->path] = nl_kept_finite(inclusive[own->path] + own->amount); /* only traffic comes in parts */
        }
        for (uint32_t i = work->paths.count; i--; inclusive[i] = 0) {
            const path *own = &work->paths.items[i];
            if (inclusive[i] == 0)
                continue;
            nl_thread_amount amount = {
                .node = own->at.node, .metric = metric, .thread = work->thread, .amount = inclusive[i]};
            NL_APPEND(&decoded->thread_amounts, amount);
            if (i)
                inclusive[own->parent] =
                    nl_metric_combine(decoded->builder.profile, metric, inclusive[own->parent], inclusive[i]);
        }
    }
    free(inclusive);
    return !decoded->thread_amounts.failed || nl_fail_memory(decoded->error);
}

static int compare_thread_amounts(const void *left, const void *right)
{
    const nl_thread_amount *a = left, *b = right;
    if (a->node != b->node)
        return NL_COMPARE(a->node, b->node);
    return a->metric != b->metric ? NL_COMPARE(a->metric, b->metric) : NL_COMPARE(a->thread, b->thread);
}

/* It also joins those of a thread's twins. */
void nl_decoded_sort_amounts(nl_decoded *decoded)
{
    nl_sort(decoded->thread_amounts.items, decoded->thread_amounts.count, sizeof(nl_thread_amount),
            compare_thread_amounts);
    uint32_t kept = 0;
    NL_EACH (const nl_thread_amount, next, decoded->thread_amounts.items, decoded->thread_amounts.count) {
        nl_thread_amount *last = kept ? &decoded->thread_amounts.items[kept - 1] : NULL;
        if (last && compare_thread_amounts(last, next) == 0)
            last->amount = nl_metric_combine(decoded->builder.profile, last->metric, last->amount, next->amount);
        else
            decoded->thread_amounts.items[kept++] = *next;
    }
    decoded->thread_amounts.count = kept;
}

/* --- Threads --- */

static bool read_thread(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    work->paths.count = work->amounts.count = work->innermost = 0;
    NL_APPEND(&decoded->threads, (nl_span){0});
    if (decoded->threads.failed)
        return nl_fail_memory(decoded->error);
    if (!read_paths(work) || !read_tables(work))
        return false;
    if (!work->paths.count)
        return true;
    bool may_have_twins = work->thread != 0 || decoded->name_table.has_addresses ||
                          decoded->options.is_from_file; /* damage can give two ids one name */
    if (!place_paths(work))
        return false;
    pass_over_functions(work);
    if (work->thread == 0 && !add_open_calls(work))
        return false;
    if (!work_out_times(work) || (may_have_twins && !join_twins(work)))
        return false;
    nl_thread_position where = {.node = work->paths.items[work->innermost].at.node,
                                .thread = work->thread,
                                .age_ns = nl_decoded_ns(decoded, work->paths.items[work->innermost].open_ticks)};
    if (work->thread == 0)
        decoded->innermost = where.node;
    if (work->thread == 0 || work->innermost)
        NL_APPEND(&decoded->thread_positions, where);
    if (decoded->thread_positions.failed)
        return nl_fail_memory(decoded->error);
    return add_thread_times(work) && add_thread_amounts(work);
}

/* A counting sort, which keeps the order of each thread's. */
static bool group_blocks(nl_decoded *decoded, uint32_t thread_count)
{
    const nl_recording *recording = decoded->recording;
    uint32_t *starts = nl_zeroed(thread_count + 1, sizeof *starts);
    bool has_room = starts && NL_RESERVE(&decoded->blocks, recording->blocks.count);
    decoded->blocks.count = has_room ? recording->blocks.count : 0;
    NL_EACH (const nl_block_view, view, recording->blocks.items, decoded->blocks.count)
        starts[view->block->thread + 1]++;
    for (uint32_t thread = 0; has_room && thread < thread_count; thread++)
        starts[thread + 1] += starts[thread];
    NL_EACH (const nl_block_view, view, recording->blocks.items, decoded->blocks.count)
        decoded->blocks.items[starts[view->block->thread]++] = *view;
    free(starts);
    return has_room;
}

static bool read_threads(thread_reader *work)
{
    nl_decoded *decoded = work->decoded;
    const nl_recording *recording = decoded->recording;
    nl_builder *builder = &decoded->builder;
    uint32_t thread_count = 0, main_nodes = 1;
    NL_EACH (const nl_block_view, view, recording->blocks.items, recording->blocks.count) {
        if (view->block->thread >= recording->blocks.count) /* every thread has a block */
            return nl_fail_damaged(decoded->error);
        thread_count = NL_MAX(thread_count, view->block->thread + 1);
        main_nodes += view->block->kind == NL_NODES && view->block->thread == 0 ? view->count : 0;
    }
    if (!group_blocks(decoded, thread_count) || !NL_RESERVE(&builder->profile->nodes, main_nodes) ||
        !NL_RESERVE(&work->paths, main_nodes) ||
        nl_builder_node(builder, NL_NONE, nl_builder_name(builder, NL_STAGE, NL_ROOT_NAME, "")) == NL_NONE)
        return nl_fail_memory(decoded->error);
    if (!nl_name_table_decode(&decoded->name_table, recording, builder, decoded->error))
        return false;
    for (work->thread = 0; work->thread < thread_count; work->thread++)
        if (!read_thread(work))
            return false;
    nl_decoded_sort_amounts(decoded);
    return true;
}

bool nl_decode(nl_decoded *decoded, const nl_recording *recording, nl_snapshot_options options, nl_error *error)
{
    *decoded = (nl_decoded){.recording = recording, .options = options, .error = error, .innermost = NL_NONE};
    decoded->frames = (nl_frames){.builder = &decoded->builder, .symbols = options.symbols};
    if (recording->blocks.failed || !nl_builder_start(&decoded->builder))
        return nl_fail_memory(error);
    thread_reader work = {.decoded = decoded};
    bool done = read_threads(&work);
    free(work.paths.items);
    free(work.amounts.items);
    return done;
}

void nl_decoded_free(nl_decoded *decoded)
{
    nl_builder_abandon(&decoded->builder);
    nl_name_table_free(&decoded->name_table);
    free(decoded->thread_times.items);
    free(decoded->thread_amounts.items);
    free(decoded->sampled_activities.items);
    nl_frames_free(&decoded->frames);
    free(decoded->holders.items);
    free(decoded->timeline_samples.items);
    free(decoded->thread_positions.items);
    free(decoded->open_calls.items);
    free(decoded->built_nodes.items);
    free(decoded->threads.items);
    free(decoded->blocks.items);
}
