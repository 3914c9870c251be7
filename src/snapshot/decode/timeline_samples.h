/* Where the main thread was at each sample, up to now. */
#ifndef NL_SNAPSHOT_DECODE_TIMELINE_SAMPLES_H
#define NL_SNAPSHOT_DECODE_TIMELINE_SAMPLES_H

#include "snapshot/decode/decoded.h"

/* Adds the timeline, if there is one, to a decoded recording that has its events. */
bool nl_decode_timeline(nl_decoded *decoded);

#endif
