#include "analysis/diff.h"

#include <math.h>
#include <stdlib.h>

#include "profile/query.h"
#include "tables/all.h"

static bool knows_kinds(const nl_profile *profile)
{
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count)
        if (node->unknown & NL_UNKNOWN_KIND)
            return false;
    return true;
}

static void add_figures(nl_profile *out, nl_node *node, const nl_node *source)
{
    for (int i = 0; i < NL_QUANTITIES; i++) {
        nl_u128 sum = node->over_ranks[i].sum; /* not zero if a stage and an event have become one */
        node->over_ranks[i] = source->over_ranks[i];
        node->over_ranks[i].sum += sum;
    }
    node->unknown |= source->unknown;
    node->ranks = out->about.ranks;
    node->rank_count = out->about.rank_count;
}

/* The draft has its root. */
static bool add_paths(nl_draft *draft, const nl_profile *from, bool keeps_kinds, bool takes_figures)
{
    uint32_t *new_node = nl_zeroed(from->nodes.count, sizeof *new_node);
    bool done = new_node;
    for (uint32_t i = 0; done && i < from->nodes.count; i++) {
        const nl_node *source = &from->nodes.items[i];
        if (i) {
            nl_kind kind = nl_node_kind(from, source);
            uint32_t name = nl_draft_name(draft, kind == NL_STAGE && !keeps_kinds ? NL_EVENT : kind,
                                          nl_node_name(from, source), "");
            done = (new_node[i] = nl_draft_node(draft, new_node[source->parent], name)) != NL_NONE;
        }
        if (done && takes_figures)
            add_figures(draft->profile, &draft->profile->nodes.items[new_node[i]], source);
    }
    free(new_node);
    return done;
}

static nl_profile *widen(const nl_profile *own, const nl_profile *other, const nl_profile *gives_root)
{
    bool keeps_kinds = knows_kinds(own) && knows_kinds(other);
    const nl_node *root = gives_root->nodes.items;
    nl_draft draft;
    bool done = nl_draft_start_like(&draft, own) &&
                nl_draft_node(&draft, NL_NONE,
                              nl_draft_name(&draft, nl_node_kind(gives_root, root), nl_node_name(gives_root, root),
                                            "")) != NL_NONE &&
                add_paths(&draft, own, keeps_kinds, true) && add_paths(&draft, other, keeps_kinds, false);
    if (done)
        nl_draft_copy_run(&draft, own);
    nl_profile *widened = done ? nl_draft_finish(&draft) : NULL;
    nl_draft_abandon(&draft);
    return widened;
}

bool nl_diff_make(nl_diff *diff, const nl_profile *old, const nl_profile *new)
{
    *diff = (nl_diff){.old = widen(old, new, new), .new = widen(new, old, new)};
    return diff->old && diff->new;
}

void nl_diff_free(nl_diff *diff)
{
    nestlog_profile_free(diff->old);
    nestlog_profile_free(diff->new);
}

uint32_t nl_diff_regression(const nl_diff *diff, double percent, double least_percent)
{
    double least_ns = least_percent / 100 * nl_profile_run_ns(diff->new), worst = 0;
    uint32_t found = NL_NONE;
    for (uint32_t i = 0; i < diff->new->nodes.count; i++) {
        const nl_node *before = &diff->old->nodes.items[i], *after = &diff->new->nodes.items[i];
        double old_ns = nl_node_mean(diff->old, before, NL_THREAD_TIME);
        double new_ns = nl_node_mean(diff->new, after, NL_THREAD_TIME);
        if (!before->rank_count || nl_node_kind(diff->new, after) == NL_OTHER || new_ns < least_ns ||
            100 * (new_ns - old_ns) <= percent * old_ns)
            continue;
        double factor = new_ns / fmax(old_ns, 0.5);
        if (factor >= worst) { /* on a tie, the deeper path says more */
            worst = factor;
            found = i;
        }
    }
    return found;
}
