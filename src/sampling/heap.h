/* Takes samples of allocations, and finds their holders (recorder/heap). The calls on a block come from inside the
 * program's malloc, wherever that was called, and keep errno. */
#pragma once

#include "recorder/heap/countdown.h"
#include "recorder/heap/live_blocks.h"

extern NL_HIDDEN _Thread_local nl_countdown nl_heap_countdown __attribute__((tls_model("initial-exec")));

/* It may come before the root opens, and again at each init. Without callers, or where no stack can be unwound, the
 * holders are events. False if out of memory. */
bool nl_heap_start(bool wants_callers);

/* A hook must call these itself. The first is for a block that the countdown did not pass, and may be NULL. */
void nl_heap_sample_block(const void *block, size_t bytes, const void *hooks_caller);
void nl_heap_sample_mapping(const void *start, size_t bytes);
