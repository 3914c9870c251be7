/* Builds a profile from paths that come in any order. Until it is finished, nodes and names are numbered as they came.
 */
#pragma once

#include "base/lookup.h"
#include "profile/profile.h"

typedef struct {
    nl_profile *profile;
    nl_lookup names, paths;
} nl_builder;

bool nl_builder_start(nl_builder *builder);

/* Finds or adds a name. The first category given stays. NL_NONE if out of memory. */
uint32_t nl_builder_name(nl_builder *builder, nl_kind kind, const char *text, const char *category);

/* Finds or adds the child of `parent`, which is NL_NONE for the root. NL_NONE if out of memory or `name` is NL_NONE. */
uint32_t nl_builder_node(nl_builder *builder, uint32_t parent, uint32_t name);

/* Puts names and nodes in order, for nl_builder_finish (tables/all.h). Gives the new index of each name, which the
 * caller frees; NULL if out of memory. */
uint32_t *nl_builder_sort(nl_builder *builder);

void nl_builder_abandon(nl_builder *builder);
