#pragma once

#include "snapshot/decode/decoded.h"

/* The profile of one rank. `error` must hold none yet. */
nl_profile *nl_snapshot(const nl_recording *recording, nl_snapshot_options options, nl_error *error);
