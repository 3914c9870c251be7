/* What is done to all tables at once. */
#pragma once

#include "tables/table.h"

/* Each ends with NULL. */
extern const nl_node_table *const nl_node_tables[];
extern const nl_run_table *const nl_run_tables[];

#define NL_EACH_NODE_TABLE(table) for (const nl_node_table *const *table = nl_node_tables; *table; table++)
#define NL_EACH_RUN_TABLE(table) for (const nl_run_table *const *table = nl_run_tables; *table; table++)

/* Starts a builder with the ranks, names and metrics of `from`. These keep their indices until the finish. */
bool nl_builder_start_like(nl_builder *builder, const nl_profile *from);

/* Gives such a builder all the data of the run, and of one node. */
void nl_builder_copy_run(nl_builder *builder, const nl_profile *from);
void nl_builder_copy_node(nl_builder *builder, uint32_t node, const nl_profile *from, uint32_t from_node);

/* Makes `node` stand for the `hidden` nodes of `from`, which are siblings, and for all that is below them. */
void nl_node_fold(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden);

/* Puts everything in order, and ends the builder. It must have a root. NULL if out of memory. */
nl_profile *nl_builder_finish(nl_builder *builder);
