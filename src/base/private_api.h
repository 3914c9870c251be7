/* What the library exports to its own adapters, beside the calls of rawdata/mpi_calls.h. They are built together, so
 * this is no part of the API. */
#pragma once

#include <stdbool.h>

#include "nestlog/record.h"

/* Writes the report now, however many inits are open. */
NESTLOG_API void nestlog_private_finalize_all(void);

/* The name of the function that holds this address of the process, or else FILE+0xOFFSET. The part of a function that a
 * compiler has split off has the function's name. The caller frees it. NULL outside any library, or without memory. */
NESTLOG_API char *nestlog_private_function_at(const void *address);

/* Between these, on any thread, a kernel is being launched or run. No begin or end fences then, since the fence might
 * wait for that kernel. If one runs on a device and there is no fence, the profile says so. */
NESTLOG_API void nestlog_private_enter_kernel(bool is_on_device);
NESTLOG_API void nestlog_private_leave_kernel(void);
