/* What we know of other people's code by its name: the runtimes, and the functions that do a common kind of work. */
#pragma once

#include "profile/name.h"

/* Of a sampled function. `library` is a path, or empty. */
nl_meaning nl_classify_function(const char *name, const char *library);

/* Of a call of the C library or of MPI-IO, such as "fwrite()" or "read_at". */
nl_work nl_work_of_file_call(const char *name);
