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

/* Starts with everything of `from` but its nodes. Its names and metrics keep their indices until the finish. */
bool nl_draft_start_like(nl_draft *draft, const nl_profile *from);

/* Finds or adds a name. The first category given stays. NL_NONE if out of memory. */
uint32_t nl_draft_name(nl_draft *draft, nl_kind kind, const char *text, const char *category);

/* Finds or adds the child of `parent`, which is NL_NONE for the root. NL_NONE if out of memory or `name` is NL_NONE. */
uint32_t nl_draft_node(nl_draft *draft, uint32_t parent, uint32_t name);

/* Puts names, nodes, routes and facts in order, and ends the draft. It must have a root. NULL if out of memory. */
nl_profile *nl_draft_finish(nl_draft *draft);
void nl_draft_abandon(nl_draft *draft);

#endif
