#include "transform/prune.h"

#include <math.h>
#include <stdlib.h>

#include "profile/query.h"
#include "tables/all.h"
#include "tables/amounts.h"

/* What becomes of one node. */
typedef struct {
    bool is_under_match, is_above_match; /* a node that matches is both */
    bool is_numbered, is_kept;
    uint32_t built_node;
} verdict;

typedef struct {
    const nl_profile *from;
    nl_selection selection;
    uint32_t end; /* of the selected root's subtree */
    verdict *verdicts;
    nl_builder builder;
    nl_indices hidden; /* the children of one node */
} pruning;

double nl_threshold_ns(const nl_profile *profile, double percent)
{
    return percent * nl_profile_run_ns(profile) / 100;
}

static void find_matches(pruning *work)
{
    const nl_node *nodes = work->from->nodes.items;
    nl_selection by = work->selection;
    verdict *verdicts = work->verdicts;
    for (uint32_t i = by.root; i < work->end; i++) {
        verdicts[i].is_above_match = !by.matches || by.matches[i];
        verdicts[i].is_under_match =
            verdicts[i].is_above_match || (i > by.root && verdicts[nodes[i].parent].is_under_match);
    }
    for (uint32_t i = work->end - 1; i > by.root; i--)
        verdicts[nodes[i].parent].is_above_match |= verdicts[i].is_above_match;
}

static void choose(pruning *work)
{
    const nl_node *nodes = work->from->nodes.items;
    nl_selection by = work->selection;
    verdict *verdicts = work->verdicts;
    verdicts[by.root].is_kept = true;
    for (uint32_t i = 0; by.numbered && i < by.numbered->nodes.count; i++)
        verdicts[by.numbered->nodes.items[i]].is_numbered = true;
    for (uint32_t i = by.root + 1; i < work->end; i++) {
        bool passes_filter = verdicts[i].is_under_match || verdicts[i].is_above_match;
        bool is_within_levels = !by.levels || nodes[i].depth - nodes[by.root].depth < by.levels;
        bool is_large =
            nl_node_slowest_ns(work->from, &nodes[i]) >= by.threshold_ns ||
            (by.least_amount > 0 && fabs(nl_node_metric(work->from, &nodes[i], by.metric)) >= by.least_amount);
        bool is_path = nl_node_kind(work->from, &nodes[i]) != NL_OTHER && !verdicts[i].is_numbered;
        verdicts[i].is_kept =
            verdicts[nodes[i].parent].is_kept && passes_filter && is_within_levels && is_large && is_path;
    }
}

static void fold_hidden(pruning *work, uint32_t parent, const char *label)
{
    if (!work->hidden.count)
        return;
    nl_profile *out = work->builder.profile;
    uint32_t name = nl_builder_name(&work->builder, NL_OTHER, label, "");
    uint32_t other = nl_builder_node(&work->builder, work->verdicts[parent].built_node, name);
    if (other != NL_NONE)
        nl_node_fold(out, &out->nodes.items[other], work->from, &work->hidden);
}

static void add_other(pruning *work, uint32_t parent)
{
    work->hidden.count = 0;
    NL_EACH_CHILD (child, work->from, parent)
        if (!work->verdicts[child].is_kept && !work->verdicts[child].is_numbered)
            NL_APPEND(&work->hidden, child);
    fold_hidden(work, parent, "other");
}

static void add_numbered(pruning *work, const nl_numbered *numbered, const nl_numbered_set *set)
{
    work->hidden.count = 0;
    NL_EACH_IN (uint32_t, member, numbered->nodes, set->members)
        NL_APPEND(&work->hidden, *member);
    nl_string label = {0};
    nl_string_format(&label, "%u like ", set->members.count);
    nl_add_name_pattern(&label, work->from, numbered->nodes.items[set->members.first]);
    fold_hidden(work, set->parent, nl_string_text(&label));
    work->hidden.failed |= label.failed;
    free(label.items);
}

static bool copy_tree(pruning *work)
{
    for (uint32_t i = work->selection.root; i < work->end; i++) {
        const nl_node *source = &work->from->nodes.items[i];
        verdict *own = &work->verdicts[i];
        if (!own->is_kept)
            continue;
        uint32_t parent = i == work->selection.root ? NL_NONE : work->verdicts[source->parent].built_node;
        if ((own->built_node = nl_builder_node(&work->builder, parent, source->name)) == NL_NONE)
            return false;
        nl_builder_copy_node(&work->builder, own->built_node, work->from, i);
        add_other(work, i);
    }
    const nl_numbered *numbered = work->selection.numbered;
    for (uint32_t i = 0; numbered && i < numbered->sets.count; i++)
        if (work->verdicts[numbered->sets.items[i].parent].is_kept)
            add_numbered(work, numbered, &numbered->sets.items[i]);
    return !work->hidden.failed;
}

nl_profile *nl_prune(const nl_profile *profile, nl_selection selection)
{
    pruning work = {.from = profile,
                    .selection = selection,
                    .end = selection.root + profile->nodes.items[selection.root].descendants + 1,
                    .verdicts = nl_zeroed(profile->nodes.count, sizeof(verdict))};
    nl_profile *pruned = NULL;
    if (work.verdicts && nl_builder_start_like(&work.builder, profile)) {
        find_matches(&work);
        choose(&work);
        nl_builder_copy_run(&work.builder, profile);
        if (selection.root && profile->about.elapsed_ns) /* a subtree is a run of its own */
            work.builder.profile->about.elapsed_ns =
                (uint64_t)fmin(nl_node_elapsed_ns(profile, &profile->nodes.items[selection.root]), 0x1p63);
        if (copy_tree(&work))
            pruned = nl_builder_finish(&work.builder);
    }
    nl_builder_abandon(&work.builder);
    free(work.verdicts);
    free(work.hidden.items);
    return pruned;
}
