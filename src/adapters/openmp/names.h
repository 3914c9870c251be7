/* From the address that a parallel region returns to, to its event. */
#pragma once

#include <nestlog/record.h>

/* Any address in the OpenMP runtime. */
void nl_openmp_set_runtime(const void *address);

/* "FUNCTION (parallel)". 0 for a region that the runtime makes for itself. */
nestlog_id nl_openmp_region(const void *return_address);
