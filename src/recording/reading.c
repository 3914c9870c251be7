/* Works out each thread's times by themselves, so that self time is right however the threads differ. */
#include "recording/reading.h"

#include <math.h>
#include <stdlib.h>

#include "profile/query.h"

/* Bounds what a damaged recording can do to sums: 2^61 ns is 73 years. */
#define LONGEST 0x1p61L

/* One of a thread's recorded nodes. */
typedef struct {
    uint64_t calls, ticks, min_ticks, max_ticks;
    nl_u128 squares;
    uint64_t time_ns, self_ns, outside_mpi_ns;
    uint64_t children_ns, children_outside_mpi_ns;
    uint32_t parent, node; /* `node` is in the draft */
    nestlog_id id;
    bool is_open, is_used;
} path;

typedef struct {
    uint32_t path, metric;
    double amount;
} own_amount;

typedef struct {
    nl_reading *reading;
    uint32_t thread;
    NL_ARRAY(path) paths;
    NL_ARRAY(own_amount) amounts;
    uint32_t innermost; /* of the open paths, or 0 */
    uint64_t innermost_ticks;
} thread_reader;

uint64_t nl_reading_ns(const nl_reading *reading, uint64_t ticks)
{
    long double ns = ticks * (long double)reading->recording->ns_per_tick;
    return (uint64_t)(ns < LONGEST ? ns : LONGEST);
}

/* --- Entries --- */

/* Of one thread, whether they are current or not. */
static bool next_of_thread(const nl_recording *recording, nl_entries *each)
{
    for (; each->block < recording->blocks.count; each->block++, each->in_block = 0) {
        const nl_block_view *view = &recording->blocks.items[each->block];
        if (view->block->kind != each->kind || view->block->thread != each->thread || each->in_block >= view->count)
            continue;
        size_t offset = (size_t)each->in_block++ * nl_block_shapes[each->kind].entry_bytes;
        each->entry = (const char *)(view->block + 1) + offset;
        each->index++;
        return true;
    }
    return false;
}

bool nl_reading_is_current(const nl_reading *reading, const nl_block *block)
{
    return atomic_load_explicit(&block->generation, memory_order_acquire) == reading->recording->generation;
}

static bool is_current(const nl_reading *reading, const nl_entries *each)
{
    return nl_reading_is_current(reading, reading->recording->blocks.items[each->block].block);
}

/* Leaves out a table's first entry, which only nodes use. */
static bool next_current_of_thread(const nl_reading *reading, nl_entries *each)
{
    while (next_of_thread(reading->recording, each))
        if (each->index > 1 && is_current(reading, each))
            return true;
    return false;
}

bool nl_reading_next(const nl_reading *reading, nl_entries *each)
{
    for (; each->thread < reading->threads.count; *each = (nl_entries){.kind = each->kind, .thread = each->thread + 1})
        if (next_current_of_thread(reading, each))
            return true;
    return false;
}

uint32_t nl_reading_node(const nl_reading *reading, const nl_entries *each)
{
    nl_span nodes = reading->threads.items[each->thread];
    uint32_t index = (uint32_t)(*(const uint64_t *)each->entry >> 32);
    if (index < nodes.count)
        return reading->draft_nodes.items[nodes.first + index];
    nl_fail_damaged(reading->error);
    return NL_NONE;
}

uint32_t nl_reading_main_node(const nl_reading *reading, uint32_t index)
{
    return reading->threads.count && index < reading->threads.items[0].count ? reading->draft_nodes.items[index]
                                                                             : NL_NONE;
}

const nl_block *nl_reading_next_block(const nl_reading *reading, nl_block_kind kind, uint32_t *position)
{
    while (*position < reading->recording->blocks.count) {
        const nl_block_view *view = &reading->recording->blocks.items[(*position)++];
        if (view->block->kind == kind && view->count)
            return view->block;
    }
    return NULL;
}

/* --- Paths --- */

static void add_open_call(path *read, uint64_t ticks)
{
    read->is_open = true;
    read->min_ticks = read->calls ? NL_MIN(read->min_ticks, ticks) : ticks;
    read->max_ticks = NL_MAX(read->max_ticks, ticks);
    read->squares += (nl_u128)ticks * ticks;
    read->ticks += ticks;
    read->calls++;
}

static bool read_paths(thread_reader *work)
{
    const nl_recording *recording = work->reading->recording;
    for (nl_entries each = {.kind = NL_NODES, .thread = work->thread}; next_of_thread(recording, &each);) {
        const nl_recorded_node *node = each.entry;
        bool current = is_current(work->reading, &each);
        path read = {.parent = (uint32_t)(node->key >> 32) & ~NL_STAND_IN, .id = (int32_t)node->key, .node = NL_NONE};
        if (work->paths.count && read.parent >= work->paths.count)
            return nl_fail_damaged(work->reading->error);
        if (current && (read.calls = atomic_load_explicit(&node->calls, memory_order_acquire))) {
            read.ticks = atomic_load_explicit(&node->ticks, memory_order_acquire);
            read.max_ticks = nl_atomic_load(&node->max_ticks);
            read.min_ticks = nl_atomic_load(&node->min_ticks);
            read.squares = (nl_u128)nl_atomic_load(&node->squares_high) << 64 | nl_atomic_load(&node->squares_low);
        }
        uint64_t began = nl_atomic_load(&node->began); /* after the totals: an end closes first, so none counts twice */
        if (began != NL_CLOSED) {
            work->innermost = work->paths.count; /* a child comes after its parent */
            work->innermost_ticks = nl_ticks_between(current ? began : recording->reset_ticks, recording->now_ticks);
            add_open_call(&read, work->innermost_ticks);
        }
        read.is_used = read.calls > 0;
        NL_APPEND(&work->paths, read);
        if (work->paths.failed)
            return nl_fail_memory(work->reading->error);
    }
    return true;
}

static bool is_address(const thread_reader *work, uint32_t index)
{
    return index && nl_glossary_address(&work->reading->glossary, work->paths.items[index].id);
}

/* Gives the draft a node for each path that was used since the last reset, or holds one that was. */
static bool place_paths(thread_reader *work)
{
    nl_reading *reading = work->reading;
    const nl_profile *profile = reading->draft.profile;
    path *paths = work->paths.items;
    for (uint32_t i = work->paths.count - 1; i > 0; i--) {
        paths[paths[i].parent].is_used |= paths[i].is_used;
        if (is_address(work, paths[i].parent) && !is_address(work, i)) /* its calls are those of MPI from there */
            paths[paths[i].parent].calls += paths[i].calls;
    }
    paths[0].node = 0;
    for (uint32_t i = 1; i < work->paths.count; i++) {
        if (!paths[i].is_used)
            continue;
        const char *address = nl_glossary_address(&reading->glossary, paths[i].id);
        uint32_t parent = paths[paths[i].parent].node;
        paths[i].node =
            address ? nl_frames_place(&reading->frames, parent, address, (nl_line_count){.mpi_calls = paths[i].calls})
                    : nl_draft_node(&reading->draft, parent, nl_glossary_name(&reading->glossary, paths[i].id));
        if (profile->names.failed || profile->nodes.failed || reading->frames.lines.failed)
            return nl_fail_memory(reading->error);
        if (paths[i].node == NL_NONE || profile->nodes.items[paths[i].node].depth > NL_MAX_DEPTH)
            return nl_fail_damaged(reading->error);
    }
    return true;
}

/* Events get their figures as if no function stood between them. */
static void pass_over_functions(thread_reader *work)
{
    for (uint32_t i = 1; work->reading->glossary.has_addresses && i < work->paths.count; i++) {
        path *own = &work->paths.items[i];
        if (is_address(work, own->parent))
            own->parent = work->paths.items[own->parent].parent;
        own->is_used &= !is_address(work, i);
    }
}

/* --- Times --- */

static bool work_out_times(thread_reader *work)
{
    const nl_profile *profile = work->reading->draft.profile;
    for (uint32_t i = work->paths.count; i--;) { /* children first */
        path *own = &work->paths.items[i];
        if (!own->is_used)
            continue;
        bool is_mpi = nl_category_is_mpi(nl_node_category(profile, &profile->nodes.items[own->node]));
        uint64_t measured_ns = nl_reading_ns(work->reading, own->ticks);
        own->time_ns = NL_MAX(measured_ns, own->children_ns);
        own->self_ns = own->time_ns - own->children_ns;
        own->outside_mpi_ns = is_mpi ? 0 : own->self_ns + own->children_outside_mpi_ns;
        if (!i)
            break;
        path *parent = &work->paths.items[own->parent];
        if (__builtin_add_overflow(parent->children_ns, own->time_ns, &parent->children_ns))
            return nl_fail_damaged(work->reading->error);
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
    uint32_t *first = nl_zeroed(work->reading->draft.profile->nodes.count, sizeof *first);
    if (!first)
        return nl_fail_memory(work->reading->error);
    for (uint32_t i = 1; i < work->paths.count; i++) {
        path *own = &work->paths.items[i];
        if (own->is_used && first[own->node]) {
            add_twin(&work->paths.items[first[own->node]], own);
            own->is_used = false;
        } else if (own->is_used) {
            first[own->node] = i;
        }
    }
    free(first);
    return true;
}

/* calls * sum of squares - sum^2, in steps that neither overflow nor cancel. */
static double call_scatter(const nl_reading *reading, const path *own)
{
    nl_u128 squared_sum = (nl_u128)own->ticks * own->ticks, expected = squared_sum / own->calls;
    if (own->squares <= expected)
        return 0;
    long double scale = reading->recording->ns_per_tick;
    long double scatter = (long double)(own->squares - expected) * own->calls - (uint64_t)(squared_sum % own->calls);
    return rint((double)(scatter * scale * scale));
}

static bool add_tallies(thread_reader *work)
{
    nl_reading *reading = work->reading;
    if (!NL_RESERVE(&reading->tallies, work->paths.count) || !NL_RESERVE(&reading->draft_nodes, work->paths.count))
        return nl_fail_memory(reading->error);
    NL_EACH (const path, own, work->paths.items, work->paths.count) {
        NL_APPEND_TO(&reading->threads.items[work->thread], &reading->draft_nodes, own->node);
        if (!own->is_used)
            continue;
        reading->tallies.items[reading->tallies.count++] =
            (nl_tally){.node = own->node,
                       .thread = work->thread,
                       .calls = own->calls,
                       .time_ns = own->time_ns,
                       .self_ns = own->self_ns,
                       .outside_mpi_ns = own->outside_mpi_ns,
                       .call_min_ns = nl_reading_ns(reading, NL_MIN(own->min_ticks, own->max_ticks)),
                       .call_max_ns = nl_reading_ns(reading, own->max_ticks),
                       .call_scatter = own->calls > 1 ? call_scatter(reading, own) : 0,
                       .is_open = own->is_open};
    }
    return true;
}

/* --- Amounts --- */

static bool read_amounts(thread_reader *work)
{
    nl_reading *reading = work->reading;
    nl_entries each = {.kind = NL_CELLS, .thread = work->thread};
    while (next_current_of_thread(reading, &each)) {
        const nl_cell *cell = each.entry;
        own_amount read = {.path = (uint32_t)(cell->key >> 32),
                           .metric = nl_glossary_metric(&reading->glossary, (int32_t)cell->key),
                           .amount = nl_kept_finite(nl_atomic_load(&cell->amount))};
        if (read.path >= work->paths.count || (read.amount != 0 && read.metric == NL_NONE))
            return nl_fail_damaged(reading->error);
        if (read.amount != 0) {
            work->paths.items[read.path].is_used = true;
            NL_APPEND(&work->amounts, read);
        }
    }
    return !work->amounts.failed || nl_fail_memory(reading->error);
}

static bool read_traffic(thread_reader *work)
{
    nl_reading *reading = work->reading;
    uint32_t metrics[NL_TRAFFIC_AMOUNTS];
    for (int i = 0; i < NL_TRAFFIC_AMOUNTS; i++)
        metrics[i] = nl_profile_find_metric(reading->draft.profile, nl_traffic_paths[i]);
    for (nl_entries each = {.kind = NL_TRANSFERS, .thread = work->thread}; next_current_of_thread(reading, &each);) {
        const nl_recorded_transfers *transfers = each.entry;
        uint32_t index = (uint32_t)(transfers->key >> 32);
        if (index >= work->paths.count)
            return nl_fail_damaged(reading->error);
        for (int i = 0; i < NL_TRAFFIC_AMOUNTS; i++) {
            own_amount read = {
                .path = index, .metric = metrics[i], .amount = (double)nl_atomic_load(&transfers->amounts[i])};
            if (read.amount != 0 && read.metric != NL_NONE) {
                work->paths.items[index].is_used = true;
                NL_APPEND(&work->amounts, read);
            }
        }
    }
    return !work->amounts.failed || nl_fail_memory(reading->error);
}

static int compare_metrics(const void *a, const void *b)
{
    return NL_COMPARE(((const own_amount *)a)->metric, ((const own_amount *)b)->metric);
}

/* Takes each metric up the thread's tree. */
static bool add_holdings(thread_reader *work)
{
    nl_reading *reading = work->reading;
    double *inclusive = nl_zeroed(work->paths.count, sizeof *inclusive);
    if (!inclusive)
        return nl_fail_memory(reading->error);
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
            nl_holding holding = {.node = own->node, .metric = metric, .thread = work->thread, .amount = inclusive[i]};
            NL_APPEND(&reading->holdings, holding);
            if (i)
                inclusive[own->parent] =
                    nl_metric_combine(reading->draft.profile, metric, inclusive[own->parent], inclusive[i]);
        }
    }
    free(inclusive);
    return !reading->holdings.failed || nl_fail_memory(reading->error);
}

static int compare_holdings(const void *left, const void *right)
{
    const nl_holding *a = left, *b = right;
    if (a->node != b->node)
        return NL_COMPARE(a->node, b->node);
    return a->metric != b->metric ? NL_COMPARE(a->metric, b->metric) : NL_COMPARE(a->thread, b->thread);
}

/* It also joins those of a thread's twins. */
void nl_reading_tidy_holdings(nl_reading *reading)
{
    nl_sort(reading->holdings.items, reading->holdings.count, sizeof(nl_holding), compare_holdings);
    uint32_t kept = 0;
    NL_EACH (const nl_holding, next, reading->holdings.items, reading->holdings.count) {
        nl_holding *last = kept ? &reading->holdings.items[kept - 1] : NULL;
        if (last && compare_holdings(last, next) == 0)
            last->amount = nl_metric_combine(reading->draft.profile, last->metric, last->amount, next->amount);
        else
            reading->holdings.items[kept++] = *next;
    }
    reading->holdings.count = kept;
}

/* --- Threads --- */

static bool read_thread(thread_reader *work)
{
    nl_reading *reading = work->reading;
    work->paths.count = work->amounts.count = work->innermost = 0;
    NL_APPEND(&reading->threads, (nl_span){0});
    if (reading->threads.failed)
        return nl_fail_memory(reading->error);
    if (!read_paths(work) || !read_amounts(work) || !read_traffic(work))
        return false;
    if (!work->paths.count)
        return true;
    bool may_have_twins = work->thread != 0 || reading->glossary.has_addresses ||
                          reading->options.is_recovered; /* damage can give two ids one name */
    if (!place_paths(work))
        return false;
    pass_over_functions(work);
    if (!work_out_times(work) || (may_have_twins && !join_twins(work)))
        return false;
    nl_stop stop = {.node = work->paths.items[work->innermost].node,
                    .thread = work->thread,
                    .age_ns = nl_reading_ns(reading, work->innermost_ticks)};
    if (work->thread == 0)
        reading->innermost = stop.node;
    if (work->thread == 0 || work->innermost)
        NL_APPEND(&reading->stops, stop);
    if (reading->stops.failed)
        return nl_fail_memory(reading->error);
    return add_tallies(work) && add_holdings(work);
}

static bool read_threads(thread_reader *work)
{
    nl_reading *reading = work->reading;
    const nl_recording *recording = reading->recording;
    nl_draft *draft = &reading->draft;
    uint32_t thread_count = 0, main_nodes = 1;
    NL_EACH (const nl_block_view, view, recording->blocks.items, recording->blocks.count) {
        if (view->block->thread >= recording->blocks.count) /* every thread has a block */
            return nl_fail_damaged(reading->error);
        thread_count = NL_MAX(thread_count, view->block->thread + 1);
        main_nodes += view->block->kind == NL_NODES && view->block->thread == 0 ? view->count : 0;
    }
    if (!NL_RESERVE(&draft->profile->nodes, main_nodes) || !NL_RESERVE(&work->paths, main_nodes) ||
        nl_draft_node(draft, NL_NONE, nl_draft_name(draft, NL_STAGE, NL_ROOT_NAME, "")) == NL_NONE)
        return nl_fail_memory(reading->error);
    if (!nl_glossary_read(&reading->glossary, recording, draft, reading->error))
        return false;
    for (work->thread = 0; work->thread < thread_count; work->thread++)
        if (!read_thread(work))
            return false;
    nl_reading_tidy_holdings(reading);
    return true;
}

bool nl_reading_make(nl_reading *reading, const nl_recording *recording, nl_snapshot_options options, nl_error *error)
{
    *reading = (nl_reading){.recording = recording, .options = options, .error = error, .innermost = NL_NONE};
    reading->frames = (nl_frames){.draft = &reading->draft, .dictionary = options.dictionary};
    if (recording->blocks.failed || !nl_draft_start(&reading->draft))
        return nl_fail_memory(error);
    thread_reader work = {.reading = reading};
    bool done = read_threads(&work);
    free(work.paths.items);
    free(work.amounts.items);
    return done;
}

void nl_reading_free(nl_reading *reading)
{
    nl_draft_abandon(&reading->draft);
    nl_glossary_free(&reading->glossary);
    free(reading->tallies.items);
    free(reading->holdings.items);
    free(reading->frames.lines.items);
    free(reading->glimpses.items);
    free(reading->stops.items);
    free(reading->draft_nodes.items);
    free(reading->threads.items);
}
