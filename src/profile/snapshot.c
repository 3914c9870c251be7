/* Works out each thread's times by themselves, lists them as shares of the draft's nodes, and then adds the shares up.
 */
#include "profile/snapshot.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/facts.h"
#include "profile/glossary.h"
#include "profile/loops.h"
#include "profile/merge.h"

/* Bounds what a damaged recording can do to sums: 2^61 ns is 73 years. */
#define LONGEST 0x1p61L

/* One of a thread's nodes, as read. */
typedef struct {
    uint64_t calls, ticks, min_ticks, max_ticks;
    nl_u128 squares;
    uint64_t children_ns, children_outside_mpi_ns;
    uint64_t twins_ticks, twins_time_ns, twins_self_ns;
    uint32_t parent, node; /* `node` is in the draft */
    uint32_t twin;         /* an earlier tally of the same path, or 0 */
    nestlog_id id;
    bool is_open, is_used;
} tally;

/* What one thread adds to one node of the draft: a row, or else a metric's inclusive amount, or else a loop. */
typedef struct {
    uint32_t node, thread, metric;
    uint64_t calls, time_ns, self_ns;
    double amount;
    const nl_recorded_loop *loop;
} share;

typedef NL_ARRAY(share) shares;

typedef struct {
    const nl_recording *recording;
    nl_snapshot_options options;
    nl_error *error;
    nl_draft draft;
    nl_glossary glossary;
    shares rows, amounts, loops;
    /* Of the thread being read: */
    uint32_t thread;
    NL_ARRAY(tally) tallies;
    uint32_t innermost; /* of the open tallies, or 0 */
    uint64_t innermost_ticks;
    shares cells; /* their `node` is the thread's */
} snapshot;

static uint64_t to_ns(const snapshot *shot, uint64_t ticks)
{
    long double ns = ticks * (long double)shot->recording->ns_per_tick;
    return (uint64_t)(ns < LONGEST ? ns : LONGEST);
}

static bool is_current(const snapshot *shot, const nl_block *block)
{
    return atomic_load_explicit(&block->generation, memory_order_acquire) == shot->recording->generation;
}

static bool read_node(snapshot *shot, const nl_recorded_node *node, bool current)
{
    uint32_t parent = (uint32_t)(node->key >> 32) & ~NL_STAND_IN;
    tally read = {.parent = parent, .id = (int32_t)node->key, .node = NL_NONE};
    if (shot->tallies.count && parent >= shot->tallies.count)
        return false;
    if (current && (read.calls = atomic_load_explicit(&node->calls, memory_order_acquire))) {
        read.ticks = atomic_load_explicit(&node->ticks, memory_order_acquire);
        read.max_ticks = nl_atomic_load(&node->max_ticks);
        read.min_ticks = nl_atomic_load(&node->min_ticks);
        read.squares = (nl_u128)nl_atomic_load(&node->squares_high) << 64 | nl_atomic_load(&node->squares_low);
    }
    uint64_t began = nl_atomic_load(&node->began); /* after the totals: an end closes first, so no call counts twice */
    if (began != NL_CLOSED) {
        uint64_t ticks = nl_ticks_between(current ? began : shot->recording->reset_ticks, shot->recording->now_ticks);
        read.is_open = true;
        shot->innermost = shot->tallies.count; /* a child comes after its parent */
        shot->innermost_ticks = ticks;
        read.min_ticks = read.calls ? NL_MIN(read.min_ticks, ticks) : ticks;
        read.max_ticks = NL_MAX(read.max_ticks, ticks);
        read.squares += (nl_u128)ticks * ticks;
        read.ticks += ticks;
        read.calls++;
    }
    read.is_used = read.calls > 0;
    NL_APPEND(&shot->tallies, read);
    return true;
}

static double kept_finite(double amount)
{
    return fmax(-DBL_MAX, fmin(amount, DBL_MAX));
}

static bool read_entry(snapshot *shot, const nl_block *block, const void *entry)
{
    uint64_t key = *(const uint64_t *)entry;
    share read = {.node = (uint32_t)(key >> 32), .thread = shot->thread};
    if (block->kind == NL_NODES)
        return read_node(shot, entry, is_current(shot, block));
    if (!is_current(shot, block))
        return true;
    if (block->kind == NL_NOTES) {
        nl_glossary_warn(&shot->glossary, key, nl_atomic_load(&((const nl_note *)entry)->count));
        return true;
    }
    if (read.node >= shot->tallies.count)
        return shot->tallies.failed;
    if (block->kind == NL_LOOPS) {
        read.loop = entry;
        NL_APPEND(&shot->loops, read);
    } else if ((read.amount = kept_finite(nl_atomic_load(&((const nl_cell *)entry)->amount))) != 0) {
        if ((read.metric = nl_glossary_metric(&shot->glossary, (int32_t)key)) == NL_NONE)
            return false;
        shot->tallies.items[read.node].is_used = true;
        NL_APPEND(&shot->cells, read);
    }
    return true;
}

static bool read_table(snapshot *shot, nl_block_kind kind)
{
    uint32_t skipped = kind != NL_NODES;
    NL_EACH (const nl_block_view, view, shot->recording->blocks.items, shot->recording->blocks.count) {
        if (view->block->kind != kind || view->block->thread != shot->thread)
            continue;
        const char *entries = (const char *)(view->block + 1);
        for (uint32_t i = skipped; i < view->count; i++)
            if (!read_entry(shot, view->block, entries + (size_t)i * nl_block_shapes[kind].entry_bytes))
                return nl_fail_damaged(shot->error);
        skipped = 0;
    }
    return true;
}

/* Gives the draft a node for each of the thread's that was used since the last reset, or holds one that was. */
static bool place_tallies(snapshot *shot)
{
    tally *tallies = shot->tallies.items;
    nl_profile *profile = shot->draft.profile;
    for (uint32_t i = shot->tallies.count - 1; i > 0; i--)
        tallies[tallies[i].parent].is_used |= tallies[i].is_used;
    tallies[0].node = 0;
    for (uint32_t i = 1; i < shot->tallies.count; i++) {
        if (!tallies[i].is_used)
            continue;
        uint32_t name = nl_glossary_name(&shot->glossary, tallies[i].id);
        tallies[i].node = nl_draft_node(&shot->draft, tallies[tallies[i].parent].node, name);
        if (profile->names.failed || profile->nodes.failed)
            return nl_fail_memory(shot->error);
        if (tallies[i].node == NL_NONE || profile->nodes.items[tallies[i].node].depth > NL_MAX_DEPTH)
            return nl_fail_damaged(shot->error);
    }
    return true;
}

/* A worker may reach one path by several nodes: under its own parent, and under stand-ins for that parent. */
static bool find_twins(snapshot *shot)
{
    uint32_t *first = nl_zeroed(shot->draft.profile->nodes.count, sizeof *first);
    if (!first)
        return nl_fail_memory(shot->error);
    for (uint32_t i = 1; i < shot->tallies.count; i++) {
        tally *read = &shot->tallies.items[i];
        if (read->is_used && !(read->twin = first[read->node]))
            first[read->node] = i;
    }
    free(first);
    return true;
}

static void fold_into_twin(tally *twin, const tally *read, uint64_t time_ns, uint64_t self_ns)
{
    if (read->calls) {
        twin->min_ticks = twin->calls ? NL_MIN(twin->min_ticks, read->min_ticks) : read->min_ticks;
        twin->max_ticks = NL_MAX(twin->max_ticks, read->max_ticks);
    }
    twin->calls += read->calls;
    twin->squares += read->squares;
    twin->is_open |= read->is_open;
    twin->twins_ticks += read->ticks;
    twin->twins_time_ns += time_ns;
    twin->twins_self_ns += self_ns;
}

/* calls * sum of squares - sum^2, in steps that neither overflow nor cancel. */
static double call_scatter(const snapshot *shot, const tally *read)
{
    uint64_t ticks = read->ticks + read->twins_ticks;
    nl_u128 squared_sum = (nl_u128)ticks * ticks, expected = squared_sum / read->calls;
    if (read->squares <= expected)
        return 0;
    long double scale = shot->recording->ns_per_tick;
    long double scatter = (long double)(read->squares - expected) * read->calls - (uint64_t)(squared_sum % read->calls);
    return rint((double)(scatter * scale * scale));
}

static void add_calls(snapshot *shot, nl_node *node, const tally *read, uint64_t time_ns)
{
    nl_node calls = {.over_ranks[NL_CALLS].sum = read->calls,
                     .over_threads = nl_stat_of(time_ns, shot->options.rank),
                     .thread_count = 1,
                     .call_min_ns = to_ns(shot, NL_MIN(read->min_ticks, read->max_ticks)),
                     .call_max_ns = to_ns(shot, read->max_ticks),
                     .call_scatter = read->calls > 1 ? call_scatter(shot, read) : 0};
    nl_merge_calls(node, &calls);
    node->over_ranks[NL_CALLS].sum += read->calls;
    node->most_threads++;
    if (read->is_open && !(shot->options.is_final && read->node == 0))
        node->open_ranks = shot->draft.profile->about.ranks;
}

static bool add_times(snapshot *shot)
{
    nl_profile *profile = shot->draft.profile;
    for (uint32_t i = shot->tallies.count; i--;) {
        const tally *read = &shot->tallies.items[i];
        if (!read->is_used)
            continue;
        nl_node *node = &profile->nodes.items[read->node];
        uint64_t own_ns = to_ns(shot, read->ticks), time_ns = NL_MAX(own_ns, read->children_ns);
        uint64_t self_ns = time_ns - read->children_ns;
        uint64_t outside_ns =
            nl_category_is_mpi(nl_node_category(profile, node)) ? 0 : self_ns + read->children_outside_mpi_ns;
        if (i) {
            tally *parent = &shot->tallies.items[read->parent];
            if (__builtin_add_overflow(parent->children_ns, time_ns, &parent->children_ns))
                return nl_fail_damaged(shot->error);
            parent->children_outside_mpi_ns += outside_ns;
        }
        if (shot->thread == 0) {
            node->over_ranks[NL_TIME].sum += time_ns;
            node->over_ranks[NL_SELF].sum += self_ns;
            node->over_ranks[NL_OUTSIDE_MPI].sum += outside_ns;
        }
        node->over_ranks[NL_THREAD_TIME].sum += time_ns;
        if (read->twin) {
            fold_into_twin(&shot->tallies.items[read->twin], read, time_ns, self_ns);
            continue;
        }
        share row = {read->node, shot->thread, .calls = read->calls, .time_ns = time_ns + read->twins_time_ns,
                     .self_ns = self_ns + read->twins_self_ns};
        if (read->calls)
            add_calls(shot, node, read, row.time_ns);
        if (shot->options.keeps_rows)
            NL_APPEND(&shot->rows, row);
    }
    return true;
}

static double combine(const nl_profile *profile, uint32_t metric, double a, double b)
{
    return profile->metrics.items[metric].is_gauge ? fmax(a, b) : kept_finite(a + b);
}

static int compare_shares(const void *left, const void *right)
{
    const share *a = left, *b = right;
    if (a->node != b->node)
        return NL_COMPARE(a->node, b->node);
    return a->metric != b->metric ? NL_COMPARE(a->metric, b->metric) : NL_COMPARE(a->thread, b->thread);
}

static int compare_metrics(const void *a, const void *b)
{
    return NL_COMPARE(((const share *)a)->metric, ((const share *)b)->metric);
}

/* Sums each metric up the thread's tree. */
static bool add_amounts(snapshot *shot)
{
    double *inclusive = nl_zeroed(shot->tallies.count, sizeof *inclusive);
    if (!inclusive)
        return nl_fail_memory(shot->error);
    nl_sort(shot->cells.items, shot->cells.count, sizeof(share), compare_metrics);
    for (uint32_t next = 0; next < shot->cells.count;) {
        uint32_t metric = shot->cells.items[next].metric;
        for (; next < shot->cells.count && shot->cells.items[next].metric == metric; next++)
            inclusive[shot->cells.items[next].node] = shot->cells.items[next].amount;
        for (uint32_t i = shot->tallies.count; i--; inclusive[i] = 0) {
            const tally *read = &shot->tallies.items[i];
            if (inclusive[i] == 0)
                continue;
            NL_APPEND(&shot->amounts, ((share){read->node, shot->thread, metric, .amount = inclusive[i]}));
            if (i)
                inclusive[read->parent] = combine(shot->draft.profile, metric, inclusive[read->parent], inclusive[i]);
        }
    }
    free(inclusive);
    return true;
}

static bool read_thread(snapshot *shot)
{
    uint32_t first_loop = shot->loops.count;
    shot->tallies.count = shot->cells.count = shot->innermost = 0;
    for (int kind = 0; kind < NL_THREAD_TABLES; kind++)
        if (!read_table(shot, (nl_block_kind)kind))
            return false;
    if (shot->tallies.failed || shot->cells.failed)
        return nl_fail_memory(shot->error);
    if (!shot->tallies.count)
        return true;
    bool may_have_twins = shot->thread != 0 || shot->options.is_recovered; /* damage can give two ids one name */
    if (!place_tallies(shot) || (may_have_twins && !find_twins(shot)) || !add_times(shot))
        return false;
    if (shot->thread == 0 && shot->options.is_recovered) {
        nl_profile *profile = shot->draft.profile;
        uint64_t ns = to_ns(shot, shot->innermost_ticks);
        profile->nodes.items[shot->tallies.items[shot->innermost].node].position =
            (nl_position){profile->about.ranks, ns, ns};
    }
    for (uint32_t i = first_loop; i < shot->loops.count; i++)
        shot->loops.items[i].node = shot->tallies.items[shot->loops.items[i].node].node;
    return add_amounts(shot);
}

static void add_route(snapshot *shot, nl_loop *loop, const nl_recorded_loop *recorded, uint64_t route, uint64_t passes)
{
    nl_profile *profile = shot->draft.profile;
    uint32_t first = profile->route_names.count;
    for (int bit = 0; bit <= NL_MAX_LOOP_CHILDREN; bit++) {
        if (!(route >> bit & 1))
            continue;
        uint32_t name = nl_glossary_name(&shot->glossary, nl_atomic_load(&recorded->children[bit]));
        if (name == NL_NONE) { /* a child past the cap */
            profile->route_names.count = first;
            return;
        }
        NL_APPEND(&profile->route_names, name);
    }
    if (passes)
        nl_loop_add_route(profile, loop, passes, profile->route_names.count - first);
}

static void add_loop(snapshot *shot, nl_loop *loop, const nl_recorded_loop *recorded)
{
    uint64_t passes = nl_atomic_load(&recorded->passes), in_call = nl_atomic_load(&recorded->passes_in_call);
    nl_loop done = {.passes = passes,
                    .time_ns = to_ns(shot, nl_atomic_load(&recorded->ticks)),
                    .most_passes = NL_MAX(in_call, nl_atomic_load(&recorded->most_passes)),
                    .pass_min_ns = to_ns(shot, nl_atomic_load(&recorded->min_ticks)),
                    .pass_max_ns = to_ns(shot, nl_atomic_load(&recorded->max_ticks))};
    if (passes)
        nl_loop_add_totals(loop, &done);
    for (int i = 0; i < NL_MAX_LOOP_ROUTES && passes; i++) {
        uint64_t taken = nl_atomic_load(&recorded->routes[i].passes);
        taken = NL_MIN(taken, passes); /* the thread may be ahead of what we read */
        add_route(shot, loop, recorded, nl_atomic_load(&recorded->routes[i].route), taken);
        passes -= taken;
    }
    uint64_t began = nl_atomic_load(&recorded->pass_began);
    if (began != NL_CLOSED) {
        uint64_t ns = to_ns(shot, nl_ticks_between(began, shot->recording->now_ticks));
        nl_loop_add_totals(loop, &(nl_loop){1, ns, in_call, ns, ns, {0}});
        add_route(shot, loop, recorded, nl_atomic_load(&recorded->pass_route), 1);
    }
}

static void gather_loops(snapshot *shot)
{
    nl_profile *profile = shot->draft.profile;
    nl_sort(shot->loops.items, shot->loops.count, sizeof(share), compare_shares);
    for (uint32_t next = 0; next < shot->loops.count && shot->loops.items[next].node != NL_NONE;) {
        uint32_t node = shot->loops.items[next].node;
        nl_loop loop = {0};
        for (; next < shot->loops.count && shot->loops.items[next].node == node; next++)
            add_loop(shot, &loop, shot->loops.items[next].loop);
        if (loop.passes) {
            profile->nodes.items[node].loop = profile->loops.count;
            NL_APPEND(&profile->loops, loop);
        }
    }
}

/* Sorts the amounts, and joins those of a thread's twins. */
static void tidy_amounts(const nl_profile *profile, shares *list)
{
    nl_sort(list->items, list->count, sizeof(share), compare_shares);
    uint32_t kept = 0;
    NL_EACH (const share, next, list->items, list->count) {
        share *last = kept ? &list->items[kept - 1] : NULL;
        if (last && compare_shares(last, next) == 0)
            last->amount = combine(profile, last->metric, last->amount, next->amount);
        else
            list->items[kept++] = *next;
    }
    list->count = kept;
}

/* The shares of `node`, which start at *next. */
static nl_span take_shares(const shares *list, uint32_t *next, uint32_t node)
{
    uint32_t first = *next;
    while (*next < list->count && list->items[*next].node == node)
        ++*next;
    return (nl_span){first, *next - first};
}

static void gather_node(snapshot *shot, nl_node *node, nl_span rows, nl_span amounts)
{
    nl_profile *profile = shot->draft.profile;
    int32_t rank = shot->options.rank;
    node->ranks = profile->about.ranks;
    node->rank_count = 1;
    for (int i = 0; i < NL_QUANTITIES; i++)
        node->over_ranks[i] = nl_stat_of((uint64_t)node->over_ranks[i].sum, rank);

    node->amounts.first = profile->amounts.count;
    NL_EACH_IN (share, part, shot->amounts, amounts) {
        double amount = part->amount;
        if (profile->amounts.count > node->amounts.first &&
            profile->amounts.items[profile->amounts.count - 1].metric == part->metric)
            amount =
                combine(profile, part->metric, profile->amounts.items[--profile->amounts.count].over_ranks.sum, amount);
        NL_APPEND(&profile->amounts, ((nl_amount){part->metric, nl_real_stat_of(amount, rank)}));
    }
    node->amounts.count = profile->amounts.count - node->amounts.first;

    node->rows.first = profile->rows.count;
    NL_EACH_IN (share, times, shot->rows, rows) {
        nl_row row = {rank, times->thread, times->calls, times->time_ns, times->self_ns, {profile->values.count, 0}};
        NL_EACH_IN (share, part, shot->amounts, amounts)
            if (part->thread == row.thread)
                NL_APPEND(&profile->values, ((nl_value){part->metric, part->amount}));
        row.values.count = profile->values.count - row.values.first;
        NL_APPEND(&profile->rows, row);
    }
    node->rows.count = profile->rows.count - node->rows.first;
}

static bool gather(snapshot *shot)
{
    nl_profile *profile = shot->draft.profile;
    if (shot->rows.failed || shot->amounts.failed || shot->loops.failed)
        return nl_fail_memory(shot->error);
    nl_sort(shot->rows.items, shot->rows.count, sizeof(share), compare_shares);
    tidy_amounts(profile, &shot->amounts);
    for (uint32_t i = 0, row = 0, amount = 0; i < profile->nodes.count; i++)
        gather_node(shot, &profile->nodes.items[i], take_shares(&shot->rows, &row, i),
                    take_shares(&shot->amounts, &amount, i));
    gather_loops(shot);
    return true;
}

static bool fill_draft(snapshot *shot)
{
    nl_profile *profile = shot->draft.profile;
    profile->about.ranks = nl_ranks_one(&profile->ranges, shot->options.rank);
    profile->about.detail_ranks = shot->options.keeps_rows ? profile->about.ranks : (nl_span){0};
    profile->about.rank_count = 1;
    profile->about.started = shot->recording->started;
    if (shot->recording->spool_fault)
        nl_facts_add(profile, NL_FACT_SPOOL_FULL, strerror(shot->recording->spool_fault), "", 1, profile->about.ranks);

    uint32_t thread_count = 0, main_nodes = 1;
    NL_EACH (const nl_block_view, view, shot->recording->blocks.items, shot->recording->blocks.count) {
        if (view->block->thread >= shot->recording->blocks.count) /* every thread has a block */
            return nl_fail_damaged(shot->error);
        thread_count = NL_MAX(thread_count, view->block->thread + 1);
        main_nodes += view->block->kind == NL_NODES && view->block->thread == 0 ? view->count : 0;
    }
    if (!NL_RESERVE(&profile->nodes, main_nodes) || !NL_RESERVE(&shot->tallies, main_nodes) ||
        nl_draft_node(&shot->draft, NL_NONE, nl_draft_name(&shot->draft, NL_STAGE, NL_ROOT_NAME, "")) == NL_NONE)
        return nl_fail_memory(shot->error);
    if (!nl_glossary_read(&shot->glossary, shot->recording, &shot->draft, shot->error))
        return false;
    for (shot->thread = 0; shot->thread < thread_count; shot->thread++)
        if (!read_thread(shot))
            return false;
    return gather(shot);
}

nl_profile *nl_snapshot(const nl_recording *recording, nl_snapshot_options options, nl_error *error)
{
    snapshot shot = {.recording = recording, .options = options, .error = error};
    bool filled = !recording->blocks.failed && nl_draft_start(&shot.draft) && fill_draft(&shot);
    nl_glossary_free(&shot.glossary);
    free(shot.rows.items);
    free(shot.amounts.items);
    free(shot.loops.items);
    free(shot.tallies.items);
    free(shot.cells.items);
    nl_profile *profile = filled ? nl_draft_finish(&shot.draft) : NULL;
    nl_draft_abandon(&shot.draft);
    if (!profile)
        nl_fail_memory(error);
    return profile;
}
