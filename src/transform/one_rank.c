#include "transform/one_rank.h"

#include <stdlib.h>

#include "tables/all.h"
#include "tables/rows.h"

static void cut_run(nl_profile *out, const nl_profile *from, int32_t rank)
{
    out->about.ranks = out->about.detail_ranks = nl_ranks_one(&out->ranges, rank);
    out->about.rank_count = 1;
    out->about.elapsed_ns = NL_MAX(from->about.elapsed_ns, from->nodes.items->over_ranks[NL_TIME].max);
    out->about.missing_ranks = (nl_span){0};
    NL_EACH_RUN_TABLE (table)
        if ((*table)->cut)
            (*table)->cut(out, &(nl_source){.profile = from}, rank);
}

/* Gives the builder the paths that the rank entered. `new_node` gets NL_NONE for the others. */
static bool add_paths(nl_builder *builder, uint32_t *new_node, const nl_profile *from, int32_t rank)
{
    for (uint32_t i = 0; i < from->nodes.count; i++) {
        const nl_node *source = &from->nodes.items[i];
        uint32_t parent = i ? new_node[source->parent] : NL_NONE;
        bool is_entered = !i || (parent != NL_NONE && nl_rows_of_rank(from, source, rank).count);
        new_node[i] = is_entered ? nl_builder_node(builder, parent, source->name) : NL_NONE;
    }
    return !nl_profile_has_failed(builder->profile);
}

static void cut_nodes(nl_profile *out, const uint32_t *new_node, const nl_profile *from, int32_t rank)
{
    for (uint32_t i = from->nodes.count; i--;) {
        if (new_node[i] == NL_NONE)
            continue;
        nl_source source = {.profile = from, .node = &from->nodes.items[i]};
        NL_EACH_NODE_TABLE (table)
            if ((*table)->cut)
                (*table)->cut(out, &out->nodes.items[new_node[i]], &source, rank);
    }
}

nl_profile *nl_one_rank(const nl_profile *profile, int32_t rank)
{
    nl_builder builder;
    nl_profile *out = NULL;
    uint32_t *new_node = nl_zeroed(profile->nodes.count, sizeof *new_node);
    if (nl_builder_start_like(&builder, profile) && new_node && add_paths(&builder, new_node, profile, rank)) {
        cut_run(builder.profile, profile, rank);
        cut_nodes(builder.profile, new_node, profile, rank);
        out = nl_builder_finish(&builder);
    }
    nl_builder_abandon(&builder);
    free(new_node);
    return out;
}
