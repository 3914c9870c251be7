#include "transform/merge.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "tables/all.h"
#include "tables/rows.h"
#include "tables/timeline.h"
#include "transform/detail_policy.h"

/* One of the two inputs. Every step below walks two sorted lists, and takes from one side or from both. */
typedef struct {
    const nl_profile *profile;
    uint32_t *new_name, *new_metric;
    const nl_node *next, *end; /* the nodes that are still to come */
    const nl_node *node;       /* the one being merged */
} side;

static nl_source source_of(const side *from)
{
    return (nl_source){
        .profile = from->profile, .node = from->node, .new_name = from->new_name, .new_metric = from->new_metric};
}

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
        nl_name name =
            nl_profile_make_name(out, NL_MIN(left->kind, right->kind), greater_text(a, left->text, b, right->text),
                                 greater_text(a, left->category, b, right->category));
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

/* `a` has the path; `b` may lack it. `into` may be where a's node lies. */
static void merge_node(nl_profile *out, nl_node *into, nl_source a, nl_source b)
{
    nl_node node = {.hash = a.node->hash,
                    .name = a.new_name[a.node->name],
                    .parent = a.node->parent,
                    .depth = a.node->depth,
                    .descendants = a.node->descendants};
    NL_EACH_NODE_TABLE (table)
        (*table)->merge(out, &node, &a, &b);
    *into = node;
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
    a->node = order <= 0 ? a->next++ : nl_no_source.node;
    b->node = order >= 0 ? b->next++ : nl_no_source.node;
    return order;
}

static size_t count_only_in_b(side a, side b)
{
    size_t count = 0;
    while (b.next != b.end)
        count += take_path(&a, &b) > 0;
    return count;
}

/* Nodes are large, and touching fresh memory costs more than merging them. So `out` takes over the array of `left`,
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
        merge_node(out, node, source_of(is_in_a ? a : b), source_of(is_in_a ? b : a));
    }
    if (added)
        nl_profile_link(out);
}

static void merge_run(nl_profile *out, const nl_source *a, const nl_source *b)
{
    const nl_about *left = &a->profile->about, *right = &b->profile->about;
    bool left_is_first =
        nl_ranks_at(nl_ranks_of(a->profile, left->ranks), 0) < nl_ranks_at(nl_ranks_of(b->profile, right->ranks), 0);
    out->about = left_is_first ? *left : *right;
    out->about.ranks = nl_unite(out, a, left->ranks, b, right->ranks);
    out->about.detail_ranks = nl_unite(out, a, left->detail_ranks, b, right->detail_ranks);
    /* What one side misses, the other may hold: the spools of two hosts, recovered apart. */
    nl_profile_set_missing(out, nl_ranks_of(a->profile, left->missing_ranks),
                           nl_ranks_of(b->profile, right->missing_ranks));
    out->about.rank_count = left->rank_count + right->rank_count;
    out->about.ranks_unknown = false;
    out->about.elapsed_ns = 0;
    out->about.started =
        left->started && right->started ? NL_MIN(left->started, right->started) : NL_MAX(left->started, right->started);
    NL_EACH_RUN_TABLE (table)
        (*table)->merge(out, a, b);
}

static side side_of(const nl_profile *profile)
{
    if (!profile)
        return (side){0};
    const nl_node *nodes = profile->nodes.items;
    uint32_t *indices = nl_zeroed((size_t)profile->names.count + profile->metrics.count, sizeof *indices);
    return (side){.profile = profile,
                  .new_name = indices,
                  .new_metric = indices ? indices + profile->names.count : NULL,
                  .next = nodes,
                  .end = nodes + profile->nodes.count};
}

/* What both must agree on before their tables can be merged one by one. */
static bool prepare(nl_profile *a, nl_profile *b)
{
    nl_outlier_ranks_select(a, b);
    nl_timelines_align(a, b);
    return !nl_profile_has_failed(a) && !nl_profile_has_failed(b);
}

nl_profile *nl_merge(nl_profile *a, nl_profile *b)
{
    side left = side_of(a), right = side_of(b);
    nl_profile *out = left.new_name && right.new_name && prepare(a, b) ? nl_profile_new() : NULL;
    if (out) {
        merge_names(out, &left, &right);
        merge_metrics(out, &left, &right);
        nl_source left_run = source_of(&left), right_run = source_of(&right);
        merge_run(out, &left_run, &right_run);
        merge_nodes(out, a, &left, &right);
        if (!nl_profile_has_failed(out))
            nl_timeline_bound(out);
    }
    free(left.new_name);
    free(right.new_name);
    nestlog_profile_free(a);
    nestlog_profile_free(b);
    out = nl_profile_checked(out);
    assert(!out || nl_profile_is_sound(out));
    return out;
}
