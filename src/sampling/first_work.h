/* A process that only starts another must get no thread of ours: the kernel refuses some calls, such as unshare, to a
 * process with two. So the thread waits for the process's first work. If that is a thread or a library, the adapter for
 * stacks hears of it. If the process only computes, the signal handler must start the thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Has `action` called once, on a new thread, when the main thread has run for a while. False if that cannot be done
 * safely in this process. With NULL it calls that off. */
bool nl_await_first_work(void (*action)(void));
bool nl_awaits_first_work(void);

/* Whether the process has worked for long, and the handler has found no safe moment. */
bool nl_first_work_is_overdue(void);

/* For the signal handler. `cpu_ns` is the thread's processor time so far. */
void nl_count_first_work(const ucontext_t *context, uint64_t cpu_ns);

/* That is work too, and the kernel may soon end the process for it. For a hook of the allocator, which this code
 * called. */
void nl_note_large_heap(const void *caller);

/* Whether the caller is one of those two, starting the thread. */
bool nl_is_starting_first_work(void);
