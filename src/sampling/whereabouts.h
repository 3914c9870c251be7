/* Where a thread's sample belongs. */
#pragma once

#include "recorder/callers/call_sites.h"

typedef struct {
    uint64_t anchor;           /* as in nl_sampled_frame */
    const nl_call_site *event; /* where the open event began, or NULL. Its thread may free it */
    bool is_hidden;            /* by a pause, or by a wait for the GPU, which stays in its event */
    bool is_main, has_timeline;
    bool has_job; /* it is in an event or a parallel region, and so is no idle thread of a pool */
} nl_whereabouts;

/* `handler` is the thread's, and is NULL or has no top if it never recorded. `number` is that of its timer. Safe in a
 * signal handler, and from another thread, which must make sure afterwards that this one has not run meanwhile. */
nl_whereabouts nl_whereabouts_of(const nl_handler *handler, uint32_t number);
