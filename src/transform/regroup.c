#include "transform/regroup.h"

#include <stdlib.h>

#include "tables/all.h"
#include "tables/amounts.h"
#include "tables/files.h"
#include "tables/rows.h"

typedef struct {
    uint32_t target, source;
} move;

static int compare_moves(const void *left, const void *right)
{
    const move *a = left, *b = right;
    return a->target != b->target ? NL_COMPARE(a->target, b->target) : NL_COMPARE(a->source, b->source);
}

typedef struct {
    const nl_profile *from;
    nl_regrouping plan;
    nl_builder builder;
    uint32_t *targets;                                                             /* for each node, in the builder */
    enum __attribute__((packed)) { AS_IT_WAS, HAS_ABSORBED, IS_JOINED } * changes; /* for each target */
} regrouping;

static bool is_absorbed(const regrouping *work, uint32_t index)
{
    return index && work->plan.is_absorbed && work->plan.is_absorbed[index];
}

static uint32_t name_for(regrouping *work, uint32_t index)
{
    const nl_node *node = &work->from->nodes.items[index];
    const char *text = work->plan.new_names ? work->plan.new_names[index] : NULL;
    return text ? nl_builder_name(&work->builder, nl_node_kind(work->from, node), text,
                                  nl_node_category(work->from, node))
                : node->name;
}

static bool plan_moves(regrouping *work, move *moves)
{
    for (uint32_t i = 0; i < work->from->nodes.count; i++) {
        uint32_t above = i ? work->targets[work->from->nodes.items[i].parent] : NL_NONE;
        work->targets[i] = is_absorbed(work, i) ? above : nl_builder_node(&work->builder, above, name_for(work, i));
        if (work->targets[i] == NL_NONE)
            return false;
        moves[i] = (move){.target = work->targets[i], .source = i};
    }
    nl_sort(moves, work->from->nodes.count, sizeof *moves, compare_moves);
    return true;
}

/* A sum of paths, but of one name, so it knows its ranks and its calls. */
static void join(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *parts)
{
    NL_EACH_NODE_TABLE (table)
        if ((*table)->fold)
            (*table)->fold(out, node, from, parts);
    node->unknown &= ~(uint32_t)NL_UNKNOWN_RANKS;
    node->ranks = (nl_span){0};
    NL_EACH (const uint32_t, part, parts->items, parts->count) {
        nl_ranks_add_to(&out->ranges, &node->ranks, nl_ranks_of(from, from->nodes.items[*part].ranks));
        nl_ranks_add_to(&out->ranges, &node->open_ranks, nl_ranks_of(from, from->nodes.items[*part].open_ranks));
    }
    node->rank_count = nl_ranks_count(nl_ranks_of(out, node->ranks));
}

static bool make_moves(regrouping *work, const move *moves)
{
    const nl_profile *from = work->from;
    nl_profile *out = work->builder.profile;
    nl_indices parts = {0};
    for (uint32_t next = 0; next < from->nodes.count && !parts.failed; parts.count = 0) {
        uint32_t target = moves[next].target, first = next;
        for (; next < from->nodes.count && moves[next].target == target; next++)
            if (!is_absorbed(work, moves[next].source))
                NL_APPEND(&parts, moves[next].source);
        if (parts.failed)
            break;
        work->changes[target] = parts.count > 1 ? IS_JOINED : next - first > 1 ? HAS_ABSORBED : AS_IT_WAS;
        if (parts.count == 1)
            nl_builder_copy_node(&work->builder, target, from, parts.items[0]);
        else
            join(out, &out->nodes.items[target], from, &parts);
        if (!work->changes[target])
            continue;
        parts.count = 0;
        for (uint32_t i = first; i < next; i++)
            NL_APPEND(&parts, moves[i].source);
        NL_EACH_NODE_TABLE (table)
            if ((*table)->gather)
                (*table)->gather(out, &out->nodes.items[target], from, &parts);
    }
    free(parts.items);
    return !parts.failed;
}

/* A node that has changed starts with all its time as its own, and its children take theirs out. */
static void take_self_times_anew(regrouping *work)
{
    nl_profile *profile = work->builder.profile;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_node *node = &profile->nodes.items[i];
        if (work->changes[i]) {
            node->over_ranks[NL_SELF] = node->over_ranks[NL_TIME];
            NL_CHANGE_EACH_IN (nl_row, row, profile->rows, node->rows)
                row->self_ns = row->time_ns;
        }
        if (!i || !work->changes[node->parent])
            continue;
        nl_node *parent = &profile->nodes.items[node->parent];
        nl_u128 self = parent->over_ranks[NL_SELF].sum;
        parent->over_ranks[NL_SELF] = (nl_stat){.sum = self - NL_MIN(self, node->over_ranks[NL_TIME].sum)};
        parent->unknown |= NL_UNKNOWN_SPREAD;
        NL_EACH_IN (nl_row, row, profile->rows, node->rows) {
            nl_span candidates = nl_rows_of_rank(profile, parent, row->rank);
            NL_CHANGE_EACH_IN (nl_row, above, profile->rows, candidates)
                above->self_ns -= above->thread == row->thread ? NL_MIN(above->self_ns, row->time_ns) : 0;
        }
    }
}

/* Without `outside_ns`, the time outside MPI stays as it is. */
static void add_rank(nl_profile *profile, nl_node *node, uint32_t ranks_before, const uint64_t *outside_ns)
{
    int32_t rank = nl_ranks_at(nl_ranks_of(profile, node->ranks), ranks_before);
    uint64_t figures[NL_QUANTITIES] = {0};
    nl_span rows = nl_rows_of_rank(profile, node, rank);
    NL_EACH_IN (nl_row, row, profile->rows, rows) {
        figures[NL_TIME] += row->thread ? 0 : row->time_ns;
        figures[NL_SELF] += row->thread ? 0 : row->self_ns;
        figures[NL_OUTSIDE_MPI] += outside_ns ? outside_ns[row - profile->rows.items] : 0;
        figures[NL_CALLS] += row->calls;
        figures[NL_THREAD_TIME] += row->time_ns;
    }
    for (int i = 0; i < NL_QUANTITIES; i++) {
        nl_stat own = nl_stat_of(figures[i], rank);
        if (i != NL_OUTSIDE_MPI || outside_ns)
            node->over_ranks[i] = ranks_before ? nl_stat_merge(&node->over_ranks[i], ranks_before, &own, 1) : own;
    }
    NL_CHANGE_EACH_IN (nl_amount, amount, profile->amounts, node->amounts) {
        double total = 0;
        NL_EACH_IN (nl_row, row, profile->rows, rows)
            total = nl_metric_combine(profile, amount->metric, total, nl_row_metric(profile, row, amount->metric));
        nl_real_stat own = nl_real_stat_of(total, rank);
        amount->over_ranks = ranks_before ? nl_real_stat_merge(&amount->over_ranks, ranks_before, &own, 1) : own;
    }
}

static bool take_spreads_anew(regrouping *work)
{
    nl_profile *profile = work->builder.profile;
    if (!nl_ranks_equal(nl_ranks_of(profile, profile->about.ranks), nl_kept_ranks(profile)))
        return true;
    uint64_t *outside_ns = nl_rows_outside_mpi(profile);
    if (!outside_ns)
        return false;
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_node *node = &profile->nodes.items[i];
        if (!work->changes[i])
            continue;
        node->unknown &= ~(uint32_t)(NL_UNKNOWN_EXTREMES | NL_UNKNOWN_SPREAD);
        for (uint32_t position = 0; position < node->rank_count; position++)
            add_rank(profile, node, position, work->changes[i] == IS_JOINED ? outside_ns : NULL);
    }
    free(outside_ns);
    return true;
}

static void move_callers_of_files(regrouping *work)
{
    nl_profile *out = work->builder.profile;
    NL_EACH (nl_file, file, out->files.items, out->files.count) {
        uint32_t caller = nl_file_caller(work->from, file);
        if (caller != NL_NONE)
            file->caller = out->nodes.items[work->targets[caller]].hash;
    }
}

/* Finishing moves the nodes, so they are found again by their hashes. */
static nl_profile *finish(regrouping *work)
{
    uint32_t count = work->from->nodes.count, *new_index = work->plan.new_index;
    uint64_t *hashes = nl_zeroed(new_index ? count : 0, sizeof *hashes);
    for (uint32_t i = 0; hashes && new_index && i < count; i++)
        hashes[i] = work->builder.profile->nodes.items[work->targets[i]].hash;
    nl_profile *out = hashes ? nl_builder_finish(&work->builder) : NULL;
    nl_lookup by_hash = {0};
    for (uint32_t i = 0; out && new_index && i < out->nodes.count; i++)
        out->nodes.failed |= !nl_lookup_add(&by_hash, out->nodes.items[i].hash, i);
    for (uint32_t i = 0; out && new_index && i < count; i++)
        for (nl_search search = nl_lookup_start(&by_hash, hashes[i]); nl_lookup_next(&by_hash, &search);)
            new_index[i] = out->nodes.items[search.item].hash == hashes[i] ? search.item : new_index[i];
    free(by_hash.slots);
    free(hashes);
    return nl_profile_checked(out);
}

nl_profile *nl_regroup(const nl_profile *profile, nl_regrouping plan)
{
    regrouping work = {.from = profile, .plan = plan};
    work.targets = nl_zeroed(profile->nodes.count, sizeof *work.targets);
    work.changes = nl_zeroed(profile->nodes.count, sizeof *work.changes);
    move *moves = nl_zeroed(profile->nodes.count, sizeof *moves);
    nl_profile *out = NULL;
    if (moves && work.targets && work.changes && nl_builder_start_like(&work.builder, profile) &&
        plan_moves(&work, moves) && make_moves(&work, moves) && !nl_profile_has_failed(work.builder.profile)) {
        nl_builder_copy_run(&work.builder, profile);
        move_callers_of_files(&work);
        take_self_times_anew(&work);
        out = take_spreads_anew(&work) ? finish(&work) : NULL;
    }
    nl_builder_abandon(&work.builder);
    free(moves);
    free(work.targets);
    free(work.changes);
    return out;
}

static nl_profile *without(const nl_profile *profile, bool (*is_unwanted)(const nl_profile *, const nl_node *),
                           uint32_t *new_index)
{
    bool *absorbed = nl_zeroed(profile->nodes.count, sizeof *absorbed);
    for (uint32_t i = 0; absorbed && i < profile->nodes.count; i++)
        absorbed[i] = is_unwanted(profile, &profile->nodes.items[i]);
    nl_profile *out =
        absorbed ? nl_regroup(profile, (nl_regrouping){.is_absorbed = absorbed, .new_index = new_index}) : NULL;
    free(absorbed);
    return out;
}

nl_profile *nl_without_functions(const nl_profile *profile)
{
    return without(profile, nl_is_function, NULL);
}

nl_profile *nl_without_runtime_insides(const nl_profile *profile, uint32_t *new_index)
{
    return without(profile, nl_is_inside_runtime, new_index);
}

bool nl_has_runtime_insides(const nl_profile *profile)
{
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        if (nl_is_inside_runtime(profile, node))
            return true;
    return false;
}
