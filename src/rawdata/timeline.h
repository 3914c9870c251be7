/* What the main thread was doing at each timeline sample. */
#pragma once

#include "rawdata/series.h"

#define NL_STALE (UINT32_C(1) << 31) /* marks a stack sample that was taken long before this timeline sample */

/* It has a block to itself. */
typedef struct {
    _Atomic uint64_t origin;       /* as in nl_timeline */
    _Atomic uint64_t ticks, ns;    /* one instant, on the clock and as the time since init */
    _Atomic uint32_t resident_kib; /* when last read */
    nl_series nodes, resident;     /* the main thread's open node, and the resident memory */
    nl_series frames;              /* its latest sampled frame, or 0 */
} nl_recorded_timeline;

_Static_assert(sizeof(nl_recorded_timeline) <= 64000, "docs/performance.md promises as much");

#define NL_TIMELINE_BLOCK                                              \
    {                                                                  \
        .entry_bytes = sizeof(nl_recorded_timeline), .most_entries = 1 \
    }
