/* A file that is being written under a passing name, beside where it will stand. */
#pragma once

#include <limits.h>

#include "base/launch.h"

typedef struct {
    char final[PATH_MAX], passing[PATH_MAX + 64];
} nl_staging;

/* The descriptor of the new file; or -1, with errno. If `path` is a link, the file will stand where that leads. A
 * planted link (base/shared_folder.h) is never followed: it is a file like any other, and on the way to one gives
 * EMLINK. */
int nl_staging_open(nl_staging *names, const char *path);

/* The same, whatever stands at `path`, for a file that is kept from strangers. */
int nl_staging_open_private(nl_staging *names, const char *path);

/* The files that are not to be replaced. One that this process has written never is among them. */
typedef struct {
    bool all;
    const nl_launch *run; /* if set, those that another process of it has written */
} nl_sparing;

/* Gives the closed file its final name. If a file there is spared, a line says which name ours gets instead. Returns 0
 * or an errno. */
int nl_staging_finish(nl_staging *names, nl_sparing spares);
