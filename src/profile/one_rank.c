#include "profile/one_rank.h"

#include <math.h>
#include <stdlib.h>

#include "profile/draft.h"
#include "profile/query.h"

static nl_span rows_of(const nl_profile *profile, const nl_node *node, int32_t rank)
{
    nl_span rows = {node->rows.first, 0};
    NL_EACH_IN (nl_row, row, profile->rows, node->rows) {
        rows.first += row->rank < rank;
        rows.count += row->rank == rank;
    }
    return rows;
}

static void add_row(nl_node *node, const nl_row *row)
{
    if (row->thread == 0) {
        node->over_ranks[NL_TIME].sum = row->time_ns;
        node->over_ranks[NL_SELF].sum = node->over_ranks[NL_OUTSIDE_MPI].sum = row->self_ns;
    }
    node->over_ranks[NL_THREAD_TIME].sum += row->time_ns;
    node->over_ranks[NL_CALLS].sum += row->calls;
    if (!row->calls)
        return;
    nl_stat time = nl_stat_of(row->time_ns, row->rank);
    node->over_threads = nl_stat_merge(&node->over_threads, node->thread_count, &time, 1);
    node->thread_count = ++node->most_threads;
}

static void add_amounts(nl_profile *out, nl_node *node, int32_t rank)
{
    node->amounts.first = out->amounts.count;
    for (uint32_t metric = 0; metric < out->metrics.count; metric++) {
        double total = 0;
        NL_EACH_IN (nl_row, row, out->rows, node->rows) {
            double amount = nl_row_metric(out, row, metric);
            total = out->metrics.items[metric].is_gauge ? fmax(total, amount) : total + amount;
        }
        if (total != 0)
            NL_APPEND(&out->amounts, ((nl_amount){metric, nl_real_stat_of(total, rank)}));
    }
    node->amounts.count = out->amounts.count - node->amounts.first;
}

static void fill_node(nl_profile *out, nl_node *node, const nl_profile *from, const nl_node *source, int32_t rank)
{
    node->ranks = out->about.ranks;
    node->rank_count = 1;
    if (nl_ranks_has(nl_ranks_of(from, source->open_ranks), rank))
        node->open_ranks = node->ranks;
    if (nl_ranks_has(nl_ranks_of(from, source->position.ranks), rank))
        node->position = (nl_position){node->ranks, source->position.least_ns, source->position.most_ns};
    node->unknown = source->unknown | NL_UNKNOWN_CALL_TIMES | (source->loop == NL_NONE ? 0 : NL_UNKNOWN_LOOPS);
    node->rows = nl_profile_copy_rows(out, from, rows_of(from, source, rank));
    NL_EACH_IN (nl_row, row, out->rows, node->rows)
        add_row(node, row);
    add_amounts(out, node, rank);
}

static void finish_figures(nl_profile *out, int32_t rank)
{
    for (uint32_t i = out->nodes.count; i--;) { /* children first */
        nl_node *node = &out->nodes.items[i];
        if (nl_category_is_mpi(nl_node_category(out, node)))
            node->over_ranks[NL_OUTSIDE_MPI].sum = 0;
        if (i)
            out->nodes.items[node->parent].over_ranks[NL_OUTSIDE_MPI].sum += node->over_ranks[NL_OUTSIDE_MPI].sum;
        for (int quantity = 0; quantity < NL_QUANTITIES; quantity++)
            node->over_ranks[quantity] = nl_stat_of((uint64_t)node->over_ranks[quantity].sum, rank);
    }
}

/* A warning keeps all its ranks, since its count is theirs together. */
static void narrow_run(nl_profile *out, int32_t rank)
{
    out->about.ranks = out->about.detail_ranks = nl_ranks_one(&out->ranges, rank);
    out->about.rank_count = 1;
    out->about.missing_ranks = (nl_span){0};
    uint32_t kept = 0;
    NL_EACH (nl_fact, fact, out->facts.items, out->facts.count) {
        if (!nl_ranks_has(nl_ranks_of(out, fact->ranks), rank))
            continue;
        if (fact->kind < NL_FIRST_WARNING)
            fact->ranks = out->about.ranks;
        out->facts.items[kept++] = *fact;
    }
    out->facts.count = kept;
}

nl_profile *nl_one_rank(const nl_profile *profile, int32_t rank)
{
    nl_draft draft;
    uint32_t *new_node = nl_zeroed(profile->nodes.count, sizeof *new_node);
    bool done = nl_draft_start_like(&draft, profile) && new_node;
    if (done)
        narrow_run(draft.profile, rank);
    for (uint32_t i = 0; done && i < profile->nodes.count; i++) {
        const nl_node *source = &profile->nodes.items[i];
        if (i && !rows_of(profile, source, rank).count) {
            i += source->descendants;
            continue;
        }
        new_node[i] = nl_draft_node(&draft, i ? new_node[source->parent] : NL_NONE, source->name);
        if ((done = new_node[i] != NL_NONE))
            fill_node(draft.profile, &draft.profile->nodes.items[new_node[i]], profile, source, rank);
    }
    free(new_node);
    if (done)
        finish_figures(draft.profile, rank);
    nl_profile *out = done ? nl_draft_finish(&draft) : NULL;
    nl_draft_abandon(&draft);
    return out;
}
