/* The events that Python has open on this thread. Generators and coroutines end theirs in any order, and the library
 * takes only ends that nest. */
#ifndef NL_PYTHON_OPEN_EVENTS_H
#define NL_PYTHON_OPEN_EVENTS_H

#include <nestlog/record.h>
#include <stdbool.h>

void nl_open_event(nestlog_id id);

/* Those inside it end with it and begin again outside, which keeps the time of every name right. False if it is not
 * open. */
bool nl_close_event(nestlog_id id);

int nl_open_count(void);

/* From 0 for the outermost. */
nestlog_id nl_open_at(int position);

#endif
