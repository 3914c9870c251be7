/* Gives every rank the names of its addresses before its snapshot, so that functions merge as events do, with exact
 * statistics over ranks. Only the first rank opens the libraries' files. */
#ifndef NL_RUNTIME_NAMING_H
#define NL_RUNTIME_NAMING_H

#include "recording/dictionary.h"
#include "reduce/team.h"

/* Collective. After a failure it is empty on all ranks, and functions go by library and offset. */
nl_dictionary nl_name_addresses(const nl_team *team, const nl_recording *recording);

#endif
