#include "tables/all.h"

#include <stdlib.h>

#define DECLARE_NODE_TABLE(name) extern const nl_node_table nl_##name##_table;
#define DECLARE_RUN_TABLE(name) extern const nl_run_table nl_##name##_table;
NL_NODE_TABLES(DECLARE_NODE_TABLE)
NL_RUN_TABLES(DECLARE_RUN_TABLE)

#define ADDRESS(name) &nl_##name##_table,
const nl_node_table *const nl_node_tables[] = {NL_NODE_TABLES(ADDRESS) NULL};
const nl_run_table *const nl_run_tables[] = {NL_RUN_TABLES(ADDRESS) NULL};

/* No transform copies a node whole, so a field that no table knows of would stay zero. */
_Static_assert(offsetof(nl_node, positions) == 372, "give a new field to each part of a table, then change this");

static const nl_profile no_profile;
static const nl_node no_node;
const nl_source nl_no_source = {.profile = &no_profile, .node = &no_node};

bool nl_draft_start_like(nl_draft *draft, const nl_profile *from)
{
    if (!nl_draft_start(draft))
        return false;
    nl_profile *profile = draft->profile;
    profile->about = from->about;
    profile->about.ranks = nl_ranks_copy(&profile->ranges, nl_ranks_of(from, from->about.ranks));
    profile->about.detail_ranks = nl_ranks_copy(&profile->ranges, nl_ranks_of(from, from->about.detail_ranks));
    profile->about.missing_ranks = nl_ranks_copy(&profile->ranges, nl_ranks_of(from, from->about.missing_ranks));
    NL_EACH (const nl_name, name, from->names.items, from->names.count)
        nl_draft_name(draft, name->kind, nl_text_of(from, name->text), nl_text_of(from, name->category));
    NL_EACH (const nl_metric, metric, from->metrics.items, from->metrics.count)
        nl_profile_add_metric(profile, metric->is_gauge, nl_text_of(from, metric->path), nl_text_of(from, metric->unit),
                              nl_text_of(from, metric->label), nl_text_of(from, metric->description));
    return (draft->profile = nl_profile_checked(profile)) != NULL;
}

void nl_draft_copy_run(nl_draft *draft, const nl_profile *from)
{
    NL_EACH_RUN_TABLE (table)
        (*table)->merge(draft->profile, &(nl_source){.profile = from}, &nl_no_source);
}

void nl_draft_copy_node(nl_draft *draft, uint32_t node, const nl_profile *from, uint32_t from_node)
{
    nl_source source = {.profile = from, .node = &from->nodes.items[from_node]};
    NL_EACH_NODE_TABLE (table)
        (*table)->merge(draft->profile, &draft->profile->nodes.items[node], &source, &nl_no_source);
}

nl_profile *nl_draft_finish(nl_draft *draft)
{
    nl_profile *profile = NULL;
    uint32_t *new_name = nl_profile_has_failed(draft->profile) ? NULL : nl_draft_sort(draft);
    if (new_name) {
        NL_EACH_RUN_TABLE (table)
            (*table)->finish(draft->profile, new_name);
        NL_EACH_NODE_TABLE (table)
            (*table)->finish(draft->profile, new_name);
        profile = nl_profile_checked(draft->profile);
        draft->profile = NULL;
    }
    free(new_name);
    nl_draft_abandon(draft);
    return profile;
}
