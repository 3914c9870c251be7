#include "profile/prune.h"

#include <math.h>
#include <stdlib.h>

#include "profile/draft.h"
#include "profile/loops.h"
#include "profile/query.h"

typedef struct {
    const nl_profile *from;
    nl_selection selection;
    nl_draft draft;
    uint32_t *new_node; /* NL_NONE for a hidden one */
} pruning;

double nl_threshold_ns(const nl_profile *profile, double percent)
{
    return percent * nl_profile_run_ns(profile) / 100;
}

/* Leaves 0 in `new_node` for each node to keep. */
static void choose(pruning *work)
{
    enum { UNDER_MATCH = 1, ABOVE_MATCH = 2 };
    const nl_node *nodes = work->from->nodes.items;
    nl_selection by = work->selection;
    uint32_t *marks = work->new_node, end = by.root + nodes[by.root].descendants + 1;
    marks[by.root] = by.matches ? by.matches[nodes[by.root].name] : UNDER_MATCH;
    for (uint32_t i = by.root + 1; i < end; i++)
        marks[i] = marks[nodes[i].parent] || by.matches[nodes[i].name];
    for (uint32_t i = end - 1; i > by.root; i--)
        marks[nodes[i].parent] |= marks[i] ? ABOVE_MATCH : 0;
    marks[by.root] = 0;
    for (uint32_t i = by.root + 1; i < end; i++) {
        bool kept = marks[i] && marks[nodes[i].parent] == 0 && nl_node_kind(work->from, &nodes[i]) != NL_OTHER &&
                    (!by.levels || nodes[i].depth - nodes[by.root].depth < by.levels) &&
                    nl_node_slowest_ns(work->from, &nodes[i]) >= by.threshold_ns;
        marks[i] = kept ? 0 : NL_NONE;
    }
}

static nl_span copy_ranks(pruning *work, nl_span set)
{
    return nl_ranks_copy(&work->draft.profile->ranges, nl_ranks_of(work->from, set));
}

/* Gives `node` its own copy of all that the source node refers to. */
static void copy_node(pruning *work, nl_node *node, const nl_node *source)
{
    nl_profile *out = work->draft.profile;
    const nl_profile *from = work->from;
    nl_node place = *node;
    *node = *source;
    node->name = place.name;
    node->parent = place.parent;
    node->depth = place.depth;
    node->hash = place.hash;
    node->ranks = copy_ranks(work, source->ranks);
    node->open_ranks = copy_ranks(work, source->open_ranks);
    node->position.ranks = copy_ranks(work, source->position.ranks);
    node->amounts.first = out->amounts.count;
    NL_EACH_IN (nl_amount, amount, from->amounts, source->amounts)
        NL_APPEND(&out->amounts, *amount);
    node->rows = nl_profile_copy_rows(out, from, source->rows);
    if (source->loop != NL_NONE) {
        nl_loop loop = {0};
        nl_loop_add(out, &loop, from, &from->loops.items[source->loop], NULL);
        node->loop = out->loops.count;
        NL_APPEND(&out->loops, loop);
    }
}

/* Of a sum of paths only the sums are known: not their spread, nor which ranks have them. */
static void add_hidden(pruning *work, nl_node *other, const nl_node *hidden)
{
    other->over_ranks[NL_TIME].sum += hidden->over_ranks[NL_TIME].sum;
    other->over_ranks[NL_SELF].sum += hidden->over_ranks[NL_TIME].sum;
    other->over_ranks[NL_OUTSIDE_MPI].sum += hidden->over_ranks[NL_OUTSIDE_MPI].sum;
    other->over_ranks[NL_CALLS].sum += hidden->over_ranks[NL_CALLS].sum;
    other->over_ranks[NL_THREAD_TIME].sum += hidden->over_ranks[NL_THREAD_TIME].sum;
    other->over_threads.sum += hidden->over_threads.sum;
    other->unknown |= hidden->unknown & ~(uint32_t)NL_UNKNOWN_KIND;
    NL_EACH_IN (nl_amount, amount, work->from->amounts, hidden->amounts) {
        nl_real_stat *sum = &work->draft.profile->amounts.items[other->amounts.first + amount->metric].over_ranks;
        sum->sum += amount->over_ranks.sum;
        if (work->from->metrics.items[amount->metric].is_gauge)
            sum->max = fmax(sum->max, amount->over_ranks.max);
    }
}

/* Adds a row's values to the span at the end of the output's, which has one for every metric. */
static void add_values(pruning *work, nl_span into, nl_span from)
{
    NL_EACH_IN (nl_value, value, work->from->values, from) {
        double *sum = &work->draft.profile->values.items[into.first + value->metric].amount;
        *sum = work->from->metrics.items[value->metric].is_gauge ? fmax(*sum, value->amount) : *sum + value->amount;
    }
}

/* The output ends with the hidden children's rows, whose values are still the source's. Joins each thread's. */
static void join_rows(pruning *work, nl_node *other)
{
    nl_profile *out = work->draft.profile;
    uint32_t end = out->rows.count;
    if (end == other->rows.first)
        return;
    nl_row *rows = out->rows.items;
    nl_sort(rows + other->rows.first, end - other->rows.first, sizeof *rows, nl_compare_rows);
    out->rows.count = other->rows.first;
    for (uint32_t i = other->rows.first; i < end && NL_RESERVE(&out->values, out->metrics.count);) {
        nl_row sum = {rows[i].rank, rows[i].thread, .values = {out->values.count, out->metrics.count}};
        for (uint32_t metric = 0; metric < out->metrics.count; metric++)
            out->values.items[out->values.count++] = (nl_value){metric, 0};
        for (; i < end && nl_compare_rows(&sum, &rows[i]) == 0; i++) {
            sum.calls += rows[i].calls;
            sum.self_ns = sum.time_ns += rows[i].time_ns;
            add_values(work, sum.values, rows[i].values);
        }
        rows[out->rows.count++] = sum;
    }
    other->rows.count = out->rows.count - other->rows.first;
}

static void add_other(pruning *work, uint32_t parent)
{
    nl_profile *out = work->draft.profile;
    const nl_profile *from = work->from;
    uint32_t index =
        nl_draft_node(&work->draft, work->new_node[parent], nl_draft_name(&work->draft, NL_OTHER, "other", ""));
    if (index == NL_NONE || !NL_RESERVE(&out->amounts, from->metrics.count))
        return;
    nl_node *other = &out->nodes.items[index];
    other->ranks = out->nodes.items[other->parent].ranks;
    other->rank_count = out->nodes.items[other->parent].rank_count;
    other->unknown = NL_UNKNOWN_CALL_TIMES | NL_UNKNOWN_EXTREMES | NL_UNKNOWN_SPREAD | NL_UNKNOWN_RANKS |
                     NL_UNKNOWN_THREADS | NL_UNKNOWN_LOOPS;
    other->rows.first = out->rows.count;
    other->amounts.first = out->amounts.count;
    for (uint32_t metric = 0; metric < from->metrics.count; metric++)
        out->amounts.items[out->amounts.count + metric] = (nl_amount){.metric = metric};
    NL_EACH_CHILD (child, from, parent) {
        if (work->new_node[child] != NL_NONE)
            continue;
        add_hidden(work, other, &from->nodes.items[child]);
        NL_EACH_IN (nl_row, row, from->rows, from->nodes.items[child].rows)
            NL_APPEND(&out->rows, *row);
    }
    for (uint32_t metric = 0; metric < from->metrics.count; metric++)
        if (out->amounts.items[other->amounts.first + metric].over_ranks.sum != 0)
            out->amounts.items[out->amounts.count++] = out->amounts.items[other->amounts.first + metric];
    other->amounts.count = out->amounts.count - other->amounts.first;
    join_rows(work, other);
}

static bool hides_a_child(const pruning *work, uint32_t parent)
{
    NL_EACH_CHILD (child, work->from, parent)
        if (work->new_node[child] == NL_NONE)
            return true;
    return false;
}

static bool copy_tree(pruning *work)
{
    const nl_profile *from = work->from;
    nl_profile *out = work->draft.profile;
    uint32_t root = work->selection.root;
    for (uint32_t i = root; i <= root + from->nodes.items[root].descendants; i++) {
        const nl_node *source = &from->nodes.items[i];
        if (work->new_node[i] == NL_NONE)
            continue;
        uint32_t parent = i == root ? NL_NONE : work->new_node[source->parent];
        if ((work->new_node[i] = nl_draft_node(&work->draft, parent, source->name)) == NL_NONE)
            return false;
        copy_node(work, &out->nodes.items[work->new_node[i]], source);
        if (hides_a_child(work, i))
            add_other(work, i);
    }
    return true;
}

nl_profile *nl_prune(const nl_profile *profile, nl_selection selection)
{
    pruning work = {.from = profile, .selection = selection};
    work.new_node = nl_zeroed(profile->nodes.count, sizeof *work.new_node);
    nl_profile *pruned = NULL;
    if (work.new_node && nl_draft_start_like(&work.draft, profile)) {
        choose(&work);
        if (copy_tree(&work))
            pruned = nl_draft_finish(&work.draft);
    }
    nl_draft_abandon(&work.draft);
    free(work.new_node);
    return pruned;
}
