/* The *holder* of a node's allocations is the code that has asked for them: the node, or the first above it that
 * neither is a runtime's nor only allocates for others. */
#pragma once

#include "profile/profile.h"

bool nl_is_holder(const nl_profile *profile, const nl_node *node);
