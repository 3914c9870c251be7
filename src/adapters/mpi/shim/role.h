/* What the shim does at MPI_Init depends on who has put it there: the user (for_user.c), or the site (for_site.c). */
#pragma once

#include "loader/backend.h"

/* Whether the program has called any entry that starts MPI. */
bool nl_shim_has_begun(void);

/* Each role defines these. The second is as a backend's `start`. */
bool nl_role_wants_recording(void);
bool nl_role_start(const nl_backend *backend);
