/* The tree of events alone. */
#pragma once

#include "profile/profile.h"

/* Gives each function's time back to its event, and joins an MPI call's places. Where that changes a figure, its spread
 * over ranks is known only if all ranks' rows were kept. Takes over `profile`. NULL if out of memory. */
nl_profile *nl_without_functions(nl_profile *profile);
