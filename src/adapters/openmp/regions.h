/* What each thread records of a parallel region: the region's event, and under it the waits at barriers.
 *
 * A runtime may leave out a callback, or pass it the data of another region. So a thread goes by its own stack of
 * regions wherever it can, and a region's memory is never freed. */
#pragma once

#include <nestlog/record.h>
#include <stdbool.h>

typedef struct nl_region nl_region;

/* On the thread that starts the region. With the event 0, or if memory runs out, nothing in it is recorded. */
nl_region *nl_region_begin(nestlog_id event, unsigned most_threads);
void nl_region_end(void);

/* That of the region which the calling thread is in, or 0. */
nestlog_id nl_region_event(void);

/* On every thread of its team. Thread 0 is the one that started it. `region` may be NULL. */
void nl_region_join(nl_region *region, unsigned team_size, unsigned thread);

/* On the others, which may get here only when they are next needed, or never. */
void nl_region_leave(void);

/* The rest are about the region that the calling thread is in, if any. */
void nl_barrier_begin(void);
void nl_barrier_end(void);

/* A thread at a barrier runs the tasks that are ready, and that is work. */
void nl_task_switched(bool is_to_explicit_task);
