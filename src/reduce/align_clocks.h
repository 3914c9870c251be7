/* Agrees on one instant among ranks whose clocks differ. */
#pragma once

#include "reduce/comm.h"

/* The first rank's present instant, on this rank's clock. Collective, in O(log ranks) rounds. `host` is equal on ranks
 * that may share a clock. */
uint64_t nl_align_clocks(const nl_comm *comm, uint64_t (*now_ns)(void), uint64_t host, nl_error *error);
