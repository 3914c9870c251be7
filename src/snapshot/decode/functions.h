/* Gives functions their time. A sample's time moves from its event's self time into its functions, and the exact
 * figures of an MPI call count in the functions above it. */
#pragma once

#include "snapshot/decode/decoded.h"

/* Adds the functions, if there are any, to a decoded recording that has its events. */
bool nl_decode_functions(nl_decoded *decoded);
