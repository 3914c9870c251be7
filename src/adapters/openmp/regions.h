/* What each thread records of a parallel region: the region's event, and under it the waits at barriers. */
#pragma once

#include <nestlog/record.h>
#include <stdbool.h>

typedef struct nl_region nl_region;

/* On the thread that starts the region. With the event 0, or if memory runs out, nothing in it is recorded. */
nl_region *nl_region_begin(nestlog_id event);
void nl_region_end(nl_region *region);

/* On every thread of its team. Thread 0 is the one that started it. `region` may be NULL. */
void nl_region_join(nl_region *region, unsigned team_size, unsigned thread);

/* The rest are about the region that the calling thread is in, if any. */
void nl_barrier_begin(bool is_closing);
void nl_barrier_end(void);

/* Holds none at the closing barrier from now on. They must be free to run a task; and after a cancellation, some
 * threads leave out barriers. */
void nl_region_free_workers(void);

/* A thread at a barrier runs the tasks that are ready, and that is work. */
void nl_task_switched(bool is_to_explicit_task);
