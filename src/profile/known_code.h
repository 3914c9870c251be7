/* What we know of other people's code by its name: the runtimes, and the functions that do a common kind of work. */
#pragma once

#include "base/array.h"
#include "profile/name.h"

/* Of a sampled function. `library` is a path, or empty. */
nl_meaning nl_classify_function(const char *name, const char *library);

/* Whether this path is that of the C library, its maths library, the loader or their kin. */
bool nl_is_c_runtime(const char *library);

/* Of a call of the C library or of MPI-IO, such as "fwrite()" or "read_at". */
nl_work nl_work_of_file_call(const char *name);

/* Where the path of an installed Python package's file has the package's name. Empty for any other path. */
nl_span nl_python_package_of(const char *path);
