/* What the library exports to its own adapters, beside the calls of rawdata/mpi_calls.h. They are built together, so
 * this is no part of the API. */
#pragma once

#include <stdbool.h>

#include "nestlog/record.h"

/* Writes the report now, however many inits are open. */
NESTLOG_API void nestlog_private_finalize_all(void);

/* Whether the ranks have yet to meet for the report; and if so, a barrier of theirs on our own communicator. */
NESTLOG_API bool nestlog_private_will_meet(void);
NESTLOG_API void nestlog_private_meet(void);

/* nestlog_init_with_mpi for a site (base/site.h). It sends no message, and gives way to any other init. */
NESTLOG_API nestlog_status nestlog_private_init_for_site(void);

/* For a host that has no init. If this process is one of several ranks, it takes part in their report even if it
 * records nothing, and by the start of MPI_Finalize if MPI is running. It sends no message, and may be called again. */
NESTLOG_API void nestlog_private_join_ranks(void);

/* nestlog_init_without_mpi for a process that may be a mere wrapper. It gets no thread of ours until it has done some
 * work, or the second function is called. */
NESTLOG_API void nestlog_private_init_for_stacks(char **arguments);
NESTLOG_API void nestlog_private_wake(void);

/* The calling thread's next fork makes a worker of Python's multiprocessing, which records once it has had an init. */
NESTLOG_API void nestlog_private_expect_worker(void);

/* The name of the function that holds this address of the process, or else FILE+0xOFFSET. The part of a function that a
 * compiler has split off has the function's name. The caller frees it. NULL outside any library, or without memory. */
NESTLOG_API char *nestlog_private_function_at(const void *address);

/* Between these, on any thread, a kernel is being launched or run. No begin or end fences then, since the fence might
 * wait for that kernel. If one runs on a device and there is no fence, the profile says so. */
NESTLOG_API void nestlog_private_enter_kernel(bool is_on_device);
NESTLOG_API void nestlog_private_leave_kernel(void);

/* Around a recorded wait on a file or for a thread, so that sleeping in it is not taken for being blocked elsewhere. */
NESTLOG_API void nestlog_private_begin_wait(void);
NESTLOG_API void nestlog_private_end_wait(void);

/* The function that was called from here, if the call names it; or NULL. */
NESTLOG_API const void *nestlog_private_callee(const void *return_address);

/* The place of the calling thread's open event, without that event. With stacks, it is among the event's callers. */
NESTLOG_API nestlog_place nestlog_private_place_above(void);

/* Counts a warning that has no subject, if the calling thread has recorded. `kind` is an nl_metadata_kind. */
NESTLOG_API void nestlog_private_count_warnings(int kind, uint64_t count);
