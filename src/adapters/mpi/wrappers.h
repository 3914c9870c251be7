/* What the generated wrappers use, and the lists of all wrappers. */
#pragma once

#include "adapters/mpi/call.h"
#include "adapters/mpi/files.h"
#include "adapters/mpi/requests.h"
#include "adapters/mpi/sync.h"
#include "loader/backend.h"

extern const nl_wrapper nl_call_wrappers[], nl_steering_wrappers[];
