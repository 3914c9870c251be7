/* Where the main thread was at each sample, up to now. */
#pragma once

#include "snapshot/decode/decoded.h"

/* Adds the timeline, if there is one, to a decoded recording that has its events. */
bool nl_decode_timeline(nl_decoded *decoded);
