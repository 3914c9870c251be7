/* Gives every rank the names of its addresses before its snapshot, so that functions merge as events do, with exact
 * statistics over ranks. Only the first rank opens the libraries' files. */
#pragma once

#include "reduce/comm.h"
#include "sampling/symbols/symbol_cache.h"

/* Collective. After a failure it is empty on all ranks, and functions go by library and offset. */
nl_symbol_cache nl_exchange_symbols(const nl_comm *comm, const nl_recording *recording);
