#include "profile/merge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/facts.h"
#include "profile/loops.h"

/* One of the two inputs. Every step below walks two sorted lists, and takes from one side or from both. */
typedef struct {
    const nl_profile *profile;
    uint32_t *new_name, *new_metric;
    const nl_node *next, *end; /* the nodes that are still to come */
    const nl_node *node;       /* the one being merged; `absent` if this side lacks the path */
} side;

static const nl_node absent = {.loop = NL_NONE};

/* Ranks that disagree about a category or a unit get the same answer in any order of merging. */
static const char *greater_text(const side *a, nl_text in_a, const side *b, nl_text in_b)
{
    const char *left = nl_text_of(a->profile, in_a), *right = nl_text_of(b->profile, in_b);
    return strcmp(left, right) > 0 ? left : right;
}

static void merge_names(nl_profile *out, side *a, side *b)
{
    static const nl_name none = {.kind = NL_KINDS};
    for (uint32_t i = 0, j = 0; i < a->profile->names.count || j < b->profile->names.count;) {
        const nl_name *left = i < a->profile->names.count ? &a->profile->names.items[i] : &none;
        const nl_name *right = j < b->profile->names.count ? &b->profile->names.items[j] : &none;
        int order = left->kind != right->kind
                        ? NL_COMPARE(left->kind, right->kind)
                        : strcmp(nl_text_of(a->profile, left->text), nl_text_of(b->profile, right->text));
        if (order <= 0)
            a->new_name[i++] = out->names.count;
        else
            left = &none;
        if (order >= 0)
            b->new_name[j++] = out->names.count;
        else
            right = &none;
        nl_name name = {.kind = NL_MIN(left->kind, right->kind)};
        name.text = nl_profile_add_text(out, greater_text(a, left->text, b, right->text));
        name.category = nl_profile_add_text(out, greater_text(a, left->category, b, right->category));
        NL_APPEND(&out->names, name);
    }
}

static void merge_metrics(nl_profile *out, side *a, side *b)
{
    static const nl_metric none = {0};
    uint32_t a_count = a->profile->metrics.count, b_count = b->profile->metrics.count;
    for (uint32_t i = 0, j = 0; i < a_count || j < b_count;) {
        int order = i == a_count   ? 1
                    : j == b_count ? -1
                                   : strcmp(nl_text_of(a->profile, a->profile->metrics.items[i].path),
                                            nl_text_of(b->profile, b->profile->metrics.items[j].path));
        const nl_metric *left = order <= 0 ? &a->profile->metrics.items[i] : &none;
        const nl_metric *right = order >= 0 ? &b->profile->metrics.items[j] : &none;
        if (order <= 0)
            a->new_metric[i++] = out->metrics.count;
        if (order >= 0)
            b->new_metric[j++] = out->metrics.count;
        nl_profile_add_metric(out, left->is_gauge || right->is_gauge, greater_text(a, left->path, b, right->path),
                              greater_text(a, left->unit, b, right->unit),
                              greater_text(a, left->label, b, right->label),
                              greater_text(a, left->description, b, right->description));
    }
}

static uint32_t metric_at(const side *from, uint32_t position)
{
    if (position == from->node->amounts.count)
        return NL_NONE;
    return from->new_metric[from->profile->amounts.items[from->node->amounts.first + position].metric];
}

/* The side's amounts of `metric`. Ranks that entered the path and added none of it have zeros. */
static nl_real_stat take_amount(const side *from, uint32_t *position, uint32_t metric)
{
    if (metric_at(from, *position) == metric)
        return from->profile->amounts.items[from->node->amounts.first + (*position)++].over_ranks;
    return nl_real_stat_of(0, nl_ranks_at(nl_ranks_of(from->profile, from->node->ranks), 0));
}

static nl_span merge_amounts(nl_profile *out, const side *a, const side *b)
{
    uint32_t first = out->amounts.count;
    for (uint32_t i = 0, j = 0, metric; (metric = NL_MIN(metric_at(a, i), metric_at(b, j))) != NL_NONE;) {
        nl_real_stat left = take_amount(a, &i, metric), right = take_amount(b, &j, metric);
        nl_amount amount = {metric, nl_real_stat_merge(&left, a->node->rank_count, &right, b->node->rank_count)};
        NL_APPEND(&out->amounts, amount);
    }
    return (nl_span){first, out->amounts.count - first};
}

static const nl_row *row_at(const side *from, uint32_t position)
{
    return position < from->node->rows.count ? &from->profile->rows.items[from->node->rows.first + position] : NULL;
}

static void copy_row(nl_profile *out, const side *from, const nl_row *row)
{
    nl_row copy = *row;
    copy.values.first = out->values.count;
    NL_EACH_IN (nl_value, value, from->profile->values, row->values)
        NL_APPEND(&out->values, ((nl_value){from->new_metric[value->metric], value->amount}));
    NL_APPEND(&out->rows, copy);
}

static nl_span merge_rows(nl_profile *out, const side *a, const side *b)
{
    uint32_t first = out->rows.count;
    for (uint32_t i = 0, j = 0; row_at(a, i) || row_at(b, j);) {
        if (!row_at(b, j) || (row_at(a, i) && row_at(a, i)->rank < row_at(b, j)->rank))
            copy_row(out, a, row_at(a, i++));
        else
            copy_row(out, b, row_at(b, j++));
    }
    return (nl_span){first, out->rows.count - first};
}

static uint32_t merge_loops(nl_profile *out, const side *a, const side *b)
{
    if (a->node->loop == NL_NONE && b->node->loop == NL_NONE)
        return NL_NONE;
    nl_loop loop = {0};
    if (a->node->loop != NL_NONE)
        nl_loop_add(out, &loop, a->profile, &a->profile->loops.items[a->node->loop], a->new_name);
    if (b->node->loop != NL_NONE)
        nl_loop_add(out, &loop, b->profile, &b->profile->loops.items[b->node->loop], b->new_name);
    nl_loop_tidy(out, &loop);
    NL_APPEND(&out->loops, loop);
    return out->loops.count - 1;
}

static nl_moments call_moments(const nl_node *node)
{
    return (nl_moments){(long double)node->over_ranks[NL_CALLS].sum, (long double)node->over_threads.sum,
                        node->call_scatter};
}

void nl_merge_calls(nl_node *into, const nl_node *from)
{
    if (!from->thread_count)
        return;
    into->call_min_ns = into->thread_count ? NL_MIN(into->call_min_ns, from->call_min_ns) : from->call_min_ns;
    into->call_max_ns = NL_MAX(into->call_max_ns, from->call_max_ns);
    into->call_scatter = into->thread_count ? rint((double)nl_scatter_merge(call_moments(into), call_moments(from)))
                                            : from->call_scatter;
    into->over_threads =
        nl_stat_merge(&into->over_threads, into->thread_count, &from->over_threads, from->thread_count);
    into->thread_count += from->thread_count;
}

static nl_span unite(nl_profile *out, const side *a, nl_span in_a, const side *b, nl_span in_b)
{
    return nl_ranks_union(&out->ranges, nl_ranks_of(a->profile, in_a), nl_ranks_of(b->profile, in_b));
}

static nl_position merge_positions(nl_profile *out, const side *a, const side *b)
{
    const nl_position *left = &a->node->position, *right = &b->node->position;
    if (!left->ranks.count && !right->ranks.count)
        return (nl_position){0};
    return (nl_position){
        unite(out, a, left->ranks, b, right->ranks),
        NL_MIN(left->ranks.count ? left->least_ns : UINT64_MAX, right->ranks.count ? right->least_ns : UINT64_MAX),
        NL_MAX(left->most_ns, right->most_ns)};
}

/* `a` has the path; `b` may lack it. `node` may be a's own, so each field is set after its last use. */
static void merge_node(nl_profile *out, nl_node *node, const side *a, const side *b)
{
    const nl_node *left = a->node, *right = b->node;
    if (node != left)
        *node = *left;
    node->name = a->new_name[left->name];
    nl_merge_calls(node, right);
    for (int i = 0; i < NL_QUANTITIES; i++)
        node->over_ranks[i] =
            nl_stat_merge(&left->over_ranks[i], left->rank_count, &right->over_ranks[i], right->rank_count);
    node->most_threads = NL_MAX(left->most_threads, right->most_threads);
    node->unknown |= right->unknown;
    node->amounts = merge_amounts(out, a, b);
    node->rank_count += right->rank_count;
    node->ranks = unite(out, a, left->ranks, b, right->ranks);
    node->open_ranks = unite(out, a, left->open_ranks, b, right->open_ranks);
    node->position = merge_positions(out, a, b);
    node->rows = merge_rows(out, a, b);
    node->loop = merge_loops(out, a, b);
}

/* Takes the next path from the side or sides that have it, and says which: a, both or b, as -1, 0 or 1.
 * Both nodes' parents are ancestors of the node taken last, so the deeper one comes first, and at equal depth they are
 * siblings. That needs no stack. */
static int take_path(side *a, side *b)
{
    int order = a->next == a->end                  ? 1
                : b->next == b->end                ? -1
                : a->next->depth != b->next->depth ? NL_COMPARE(b->next->depth, a->next->depth)
                                                   : NL_COMPARE(a->new_name[a->next->name], b->new_name[b->next->name]);
    a->node = order <= 0 ? a->next++ : &absent;
    b->node = order >= 0 ? b->next++ : &absent;
    return order;
}

static size_t count_only_in_b(side a, side b)
{
    size_t count = 0;
    while (b.next != b.end)
        count += take_path(&a, &b) > 0;
    return count;
}

/* Nodes are large, and touching fresh memory costs more than merging them. So `out` takes over the table of `left`,
 * whose nodes move to its end, where the merged ones cannot overtake them. */
static void merge_nodes(nl_profile *out, nl_profile *left, side *a, side *b)
{
    size_t added = count_only_in_b(*a, *b), count = left->nodes.count;
    if (!NL_RESERVE(&out->rows, (size_t)left->rows.count + b->profile->rows.count))
        return;
    out->nodes = left->nodes;
    left->nodes.items = NULL;
    if (!NL_RESERVE(&out->nodes, added))
        return;
    a->next = added ? memmove(out->nodes.items + added, out->nodes.items, count * sizeof(nl_node)) : out->nodes.items;
    a->end = a->next + count;
    out->nodes.count += (uint32_t)added;
    NL_EACH (nl_node, node, out->nodes.items, out->nodes.count) {
        bool is_in_a = take_path(a, b) <= 0;
        merge_node(out, node, is_in_a ? a : b, is_in_a ? b : a);
    }
    if (added)
        nl_profile_link(out);
}

static void merge_about(nl_profile *out, const side *a, const side *b)
{
    const nl_about *left = &a->profile->about, *right = &b->profile->about;
    bool left_is_first =
        nl_ranks_at(nl_ranks_of(a->profile, left->ranks), 0) < nl_ranks_at(nl_ranks_of(b->profile, right->ranks), 0);
    out->about = left_is_first ? *left : *right;
    out->about.ranks = unite(out, a, left->ranks, b, right->ranks);
    out->about.detail_ranks = unite(out, a, left->detail_ranks, b, right->detail_ranks);
    /* What one side misses, the other may hold: the spools of two hosts, recovered apart. */
    nl_profile_set_missing(out, nl_ranks_of(a->profile, left->missing_ranks),
                           nl_ranks_of(b->profile, right->missing_ranks));
    out->about.rank_count = left->rank_count + right->rank_count;
    out->about.ranks_unknown = false;
    out->about.started =
        left->started && right->started ? NL_MIN(left->started, right->started) : NL_MAX(left->started, right->started);
    nl_facts_copy(out, a->profile);
    nl_facts_copy(out, b->profile);
    nl_facts_tidy(out);
}

static side side_of(const nl_profile *profile)
{
    if (!profile)
        return (side){0};
    const nl_node *nodes = profile->nodes.items;
    uint32_t *indices = nl_zeroed((size_t)profile->names.count + profile->metrics.count, sizeof *indices);
    return (side){profile, indices, indices ? indices + profile->names.count : NULL, nodes,
                  nodes + profile->nodes.count};
}

nl_profile *nl_merge(nl_profile *a, nl_profile *b)
{
    side left = side_of(a), right = side_of(b);
    nl_profile *out = left.new_name && right.new_name ? nl_profile_new() : NULL;
    if (out) {
        merge_about(out, &left, &right);
        merge_names(out, &left, &right);
        merge_metrics(out, &left, &right);
        merge_nodes(out, a, &left, &right);
    }
    free(left.new_name);
    free(right.new_name);
    nestlog_profile_free(a);
    nestlog_profile_free(b);
    return nl_profile_checked(out);
}
