/* The events that one adapter has open on this thread. It is for a host whose ends do not name their event, or come in
 * any order: the library takes only ends that nest. Each adapter that links this file has stacks of its own.
 *
 * A *key* is what the host has at an end, such as an NVTX domain. Ends with one key go to its innermost event. */
#pragma once

#include <nestlog/record.h>
#include <stdbool.h>

void nl_open_event(nestlog_id id, uintptr_t key);

/* Events of other keys inside it end with it and begin again outside, which keeps the time of every name right. False
 * if none with this key is open. */
bool nl_close_event(uintptr_t key);

int nl_open_count(void);
int nl_open_count_with(uintptr_t key);

/* From 0 for the outermost. */
nestlog_id nl_open_at(int position);
