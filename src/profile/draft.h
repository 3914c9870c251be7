/* Builds a profile from paths that come in any order. Until it is finished, nodes and names are numbered as they came.
 */
#ifndef NL_DRAFT_H
#define NL_DRAFT_H

#include "base/lookup.h"
#include "profile/profile.h"

typedef struct {
    nl_profile *profile;
    nl_lookup names, paths;
} nl_draft;

bool nl_draft_start(nl_draft *draft);

/* Finds or adds a name. The first category given stays. NL_NONE if out of memory. */
uint32_t nl_draft_name(nl_draft *draft, nl_kind kind, const char *text, const char *category);

/* Finds or adds the child of `parent`, which is NL_NONE for the root. NL_NONE if out of memory or `name` is NL_NONE. */
uint32_t nl_draft_node(nl_draft *draft, uint32_t parent, uint32_t name);

/* Puts names and nodes in order, for nl_draft_finish (tables/all.h). Gives the new index of each name, which the caller
 * frees; NULL if out of memory. */
uint32_t *nl_draft_sort(nl_draft *draft);

void nl_draft_abandon(nl_draft *draft);

#endif
