#include "runtime/worker_folder.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/launch.h"

static char path[PATH_MAX];

/* Without a run, the group of processes is all that a program and its workers are known to share. */
static void name_folder(void)
{
    nl_launch run;
    if (!nl_launch_read(&run)) {
        run = nl_launch_new(getpgrp());
        run.started_ns = 0;
    }
    snprintf(path, sizeof path, "%.*s/nestlog-workers-%u-%ld-%llx", run.temporary_bytes, run.temporary,
             (unsigned)geteuid(), run.first_process, (unsigned long long)run.started_ns);
}

const char *nl_worker_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, name_folder);
    return path;
}

bool nl_worker_folder_exists(void)
{
    struct stat status;
    return lstat(nl_worker_folder(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

int nl_worker_folder_make(void)
{
    return mkdir(nl_worker_folder(), 0700) == 0 || (errno == EEXIST && nl_worker_folder_exists()) ? 0 : errno;
}
