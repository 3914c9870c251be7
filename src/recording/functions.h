/* Gives functions their time. A sample's time moves from its event's self time into its functions, and the exact
 * figures of an MPI call count in the functions above it. */
#ifndef NL_RECORDING_FUNCTIONS_H
#define NL_RECORDING_FUNCTIONS_H

#include "recording/reading.h"

/* Adds the functions, if there are any, to a reading that has its events. */
bool nl_functions_read(nl_reading *reading);

#endif
