/* Where the workers (workers.h) of this run have their spools. It is a temporary folder, since a program may list the
 * folders that it works in, and must not find ours there. */
#pragma once

#include <stdbool.h>

/* It stays the same from the first call on, and only that call is not safe in a signal handler. */
const char *nl_worker_folder(void);

/* Whether it is there, and is a folder of this user's. */
bool nl_worker_folder_exists(void);

/* Returns 0 or an errno. */
int nl_worker_folder_make(void);
