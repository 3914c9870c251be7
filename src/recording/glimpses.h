/* Where the main thread was at each moment, up to now. */
#ifndef NL_RECORDING_GLIMPSES_H
#define NL_RECORDING_GLIMPSES_H

#include "recording/reading.h"

/* Adds the timeline, if there is one, to a reading that has its events. */
bool nl_glimpses_read(nl_reading *reading);

#endif
