#include "tables/all.h"

#include <assert.h>
#include <stdlib.h>

/* The tables of a node and of the run. They are written in this order,
 * so those that are attributes in XML come before those that are elements. */
#define NODE_TABLES(X) \
    X(entered_ranks)   \
    X(positions) X(times) X(amounts) X(activities) X(teams) X(loops) X(steps) X(lines) X(occupancy) X(sizes) X(rows)
#define RUN_TABLES(X) X(metadata) X(cores) X(memory) X(timeline) X(messages) X(files) X(waiters)

#define DECLARE_NODE_TABLE(name) extern const nl_node_table nl_##name##_table;
#define DECLARE_RUN_TABLE(name) extern const nl_run_table nl_##name##_table;
NODE_TABLES(DECLARE_NODE_TABLE)
RUN_TABLES(DECLARE_RUN_TABLE)

#define ADDRESS(name) &nl_##name##_table,
const nl_node_table *const nl_node_tables[] = {NODE_TABLES(ADDRESS) NULL};
const nl_run_table *const nl_run_tables[] = {RUN_TABLES(ADDRESS) NULL};

/* No transform copies a node whole, so a field that no table knows of would stay zero. */
_Static_assert(offsetof(nl_node, positions) == 372, "give a new field to each part of a table, then change this");

static const nl_profile no_profile;
static const nl_node no_node;
const nl_source nl_no_source = {.profile = &no_profile, .node = &no_node};

bool nl_builder_start_like(nl_builder *builder, const nl_profile *from)
{
    if (!nl_builder_start(builder))
        return false;
    nl_profile *profile = builder->profile;
    profile->about = from->about;
    profile->about.ranks = nl_ranks_copy(&profile->ranges, nl_ranks_of(from, from->about.ranks));
    profile->about.detail_ranks = nl_ranks_copy(&profile->ranges, nl_ranks_of(from, from->about.detail_ranks));
    profile->about.missing_ranks = nl_ranks_copy(&profile->ranges, nl_ranks_of(from, from->about.missing_ranks));
    NL_EACH (const nl_name, name, from->names.items, from->names.count)
        nl_builder_name(builder, name->kind, nl_text_of(from, name->text), nl_text_of(from, name->category));
    NL_EACH (const nl_metric, metric, from->metrics.items, from->metrics.count)
        nl_profile_add_metric(profile, metric->is_gauge, nl_text_of(from, metric->path), nl_text_of(from, metric->unit),
                              nl_text_of(from, metric->label), nl_text_of(from, metric->description));
    return (builder->profile = nl_profile_checked(profile)) != NULL;
}

void nl_builder_copy_run(nl_builder *builder, const nl_profile *from)
{
    NL_EACH_RUN_TABLE (table)
        (*table)->merge(builder->profile, &(nl_source){.profile = from}, &nl_no_source);
}

void nl_builder_copy_node(nl_builder *builder, uint32_t node, const nl_profile *from, uint32_t from_node)
{
    nl_source source = {.profile = from, .node = &from->nodes.items[from_node]};
    NL_EACH_NODE_TABLE (table)
        (*table)->merge(builder->profile, &builder->profile->nodes.items[node], &source, &nl_no_source);
}

void nl_node_fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden)
{
    nl_indices with_descendants = {0};
    NL_EACH (const uint32_t, top, hidden->items, hidden->count)
        for (uint32_t i = *top; i <= *top + from->nodes.items[*top].descendants; i++)
            NL_APPEND(&with_descendants, i);
    NL_EACH_NODE_TABLE (table) {
        if ((*table)->fold)
            (*table)->fold(out, node, from, hidden);
        if ((*table)->gather)
            (*table)->gather(out, node, from, &with_descendants);
    }
    out->nodes.failed |= with_descendants.failed;
    free(with_descendants.items);
}

nl_profile *nl_builder_finish(nl_builder *builder)
{
    nl_profile *profile = NULL;
    uint32_t *new_name = nl_profile_has_failed(builder->profile) ? NULL : nl_builder_sort(builder);
    if (new_name) {
        NL_EACH_RUN_TABLE (table)
            if ((*table)->finish)
                (*table)->finish(builder->profile, new_name);
        NL_EACH_NODE_TABLE (table)
            if ((*table)->finish)
                (*table)->finish(builder->profile, new_name);
        profile = nl_profile_checked(builder->profile);
        builder->profile = NULL;
    }
    assert(!profile || nl_profile_is_sound(profile));
    free(new_name);
    nl_builder_abandon(builder);
    return profile;
}
