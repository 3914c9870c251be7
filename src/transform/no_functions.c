#include "transform/no_functions.h"

#include <stdlib.h>

#include "tables/all.h"
#include "tables/amounts.h"
#include "tables/rows.h"

typedef struct {
    uint32_t target, source;
} move;

static int compare_moves(const void *left, const void *right)
{
    const move *a = left, *b = right;
    return a->target != b->target ? NL_COMPARE(a->target, b->target) : NL_COMPARE(a->source, b->source);
}

/* A function's target is its event's. */
static bool plan_moves(nl_builder *builder, const nl_profile *from, move *moves)
{
    for (uint32_t i = 0; i < from->nodes.count; i++) {
        const nl_node *node = &from->nodes.items[i];
        uint32_t above = i ? moves[node->parent].target : NL_NONE;
        moves[i] =
            (move){.target = i && nl_is_function(from, node) ? above : nl_builder_node(builder, above, node->name),
                   .source = i};
        if (moves[i].target == NL_NONE)
            return false;
    }
    nl_sort(moves, from->nodes.count, sizeof *moves, compare_moves);
    return true;
}

/* A sum of paths, but of one name, so it knows its ranks and its calls. */
static void join(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *parts)
{
    NL_EACH_NODE_TABLE (table)
        if ((*table)->fold)
            (*table)->fold(out, node, from, parts);
    node->unknown &= ~(uint32_t)NL_UNKNOWN_RANKS;
    nl_ranges united = {0};
    nl_span ranks = {0};
    NL_EACH (const uint32_t, part, parts->items, parts->count) {
        nl_ranges before = united;
        united = (nl_ranges){0};
        ranks = nl_ranks_union(&united, nl_ranks_in(&before, ranks), nl_ranks_of(from, from->nodes.items[*part].ranks));
        out->ranges.failed |= united.failed;
        free(before.items);
    }
    node->ranks = nl_ranks_copy(&out->ranges, nl_ranks_in(&united, ranks));
    node->rank_count = nl_ranks_count(nl_ranks_in(&united, ranks));
    free(united.items);
}

/* `is_changed` gets the targets that took a function's time, or were joined. */
static bool make_moves(nl_builder *builder, const nl_profile *from, const move *moves, bool *is_changed)
{
    nl_indices parts = {0};
    for (uint32_t next = 0; next < from->nodes.count && !parts.failed; parts.count = 0) {
        uint32_t target = moves[next].target, first = next;
        for (; next < from->nodes.count && moves[next].target == target; next++)
            if (!moves[next].source || !nl_is_function(from, &from->nodes.items[moves[next].source]))
                NL_APPEND(&parts, moves[next].source);
        is_changed[target] = next - first > 1;
        if (parts.count == 1)
            nl_builder_copy_node(builder, target, from, parts.items[0]);
        else
            join(builder->profile, &builder->profile->nodes.items[target], from, &parts);
        if (!is_changed[target])
            continue;
        parts.count = 0;
        for (uint32_t i = first; i < next; i++)
            NL_APPEND(&parts, moves[i].source);
        NL_EACH_NODE_TABLE (table)
            if ((*table)->gather)
                (*table)->gather(builder->profile, &builder->profile->nodes.items[target], from, &parts);
    }
    free(parts.items);
    return !parts.failed;
}

static void take_self_times_anew(nl_profile *profile, const bool *is_changed)
{
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_node *node = &profile->nodes.items[i];
        if (is_changed[i]) {
            node->over_ranks[NL_SELF] = (nl_stat){.sum = node->over_ranks[NL_TIME].sum};
            NL_CHANGE_EACH_IN (nl_row, row, profile->rows, node->rows)
                row->self_ns = row->time_ns;
        }
        if (!i || !is_changed[node->parent])
            continue;
        nl_node *parent = &profile->nodes.items[node->parent];
        nl_u128 *self = &parent->over_ranks[NL_SELF].sum;
        *self -= NL_MIN(*self, node->over_ranks[NL_TIME].sum);
        NL_EACH_IN (nl_row, row, profile->rows, node->rows) {
            nl_span candidates = nl_rows_of_rank(profile, parent, row->rank);
            NL_CHANGE_EACH_IN (nl_row, above, profile->rows, candidates)
                above->self_ns -= above->thread == row->thread ? NL_MIN(above->self_ns, row->time_ns) : 0;
        }
    }
}

static void add_rank(nl_profile *profile, nl_node *node, uint32_t ranks_before, int32_t rank)
{
    uint64_t figures[NL_QUANTITIES] = {0};
    nl_span rows = nl_rows_of_rank(profile, node, rank);
    NL_EACH_IN (nl_row, row, profile->rows, rows) {
        figures[NL_TIME] += row->thread ? 0 : row->time_ns;
        figures[NL_SELF] += row->thread ? 0 : row->self_ns;
        figures[NL_CALLS] += row->calls;
        figures[NL_THREAD_TIME] += row->time_ns;
    }
    for (int i = 0; i < NL_QUANTITIES; i++) {
        nl_stat own = nl_stat_of(figures[i], rank);
        if (i != NL_OUTSIDE_MPI)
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

static void take_spreads_anew(nl_profile *profile, const bool *is_changed)
{
    bool has_all_rows =
        nl_ranks_equal(nl_ranks_of(profile, profile->about.ranks), nl_ranks_of(profile, profile->about.detail_ranks));
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        nl_node *node = &profile->nodes.items[i];
        if (!is_changed[i])
            continue;
        node->unknown = has_all_rows ? node->unknown & ~(uint32_t)(NL_UNKNOWN_EXTREMES | NL_UNKNOWN_SPREAD)
                                     : node->unknown | NL_UNKNOWN_SPREAD;
        for (uint32_t position = 0; has_all_rows && position < node->rank_count; position++)
            add_rank(profile, node, position, nl_ranks_at(nl_ranks_of(profile, node->ranks), position));
    }
}

nl_profile *nl_without_functions(nl_profile *profile)
{
    nl_builder builder = {0};
    nl_profile *events = NULL;
    move *moves = nl_zeroed(profile->nodes.count, sizeof *moves);
    bool *is_changed = nl_zeroed(profile->nodes.count, sizeof *is_changed);
    if (moves && is_changed && nl_builder_start_like(&builder, profile) && plan_moves(&builder, profile, moves) &&
        make_moves(&builder, profile, moves, is_changed) && !nl_profile_has_failed(builder.profile)) {
        nl_builder_copy_run(&builder, profile);
        take_self_times_anew(builder.profile, is_changed);
        take_spreads_anew(builder.profile, is_changed);
        events = nl_builder_finish(&builder);
    }
    nl_builder_abandon(&builder);
    free(moves);
    free(is_changed);
    nestlog_profile_free(profile);
    return events;
}
