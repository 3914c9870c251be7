#pragma once

#include "profile/profile.h"
#include "reduce/comm.h"

/* Merges the ranks' profiles. Collective. Takes over `own`, which is NULL on a rank that has failed, with `error` set.
 * The first rank gets the result. After a failure anywhere all get NULL and the same error, and none is left waiting.
 * A rank holds at most three profiles at once. */
nl_profile *nl_reduce(const nl_comm *comm, nl_profile *own, nl_error *error);
