/* What the environment says of how this process was started. This file needs only the C library. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Among the processes of a launcher such as mpirun, srun or torchrun; else 0 of 1. The size is 0 if the launcher
 * does not tell it. */
int nl_launched_rank(void);
int nl_launched_size(void);

/* The variable that gives the rank, or NULL. */
const char *nl_rank_variable(void);

/* Whether a script has numbered the ranks, in which case the same process may have started earlier jobs too. */
bool nl_is_launched_by_hand(void);

/* The variables whose values are the same on all its ranks, and tell their job from others. NULL ends the list. */
const char *const *nl_job_variables(void);

bool nl_is_under_valgrind(void);

#define NL_RUN_VARIABLE "_NESTLOG_RUN"

enum { NL_MOST_EARLIER_FILES = 16 };

/* A run is the process that `nestlog run` became, or else the first that loaded the library, and all that it starts. */
typedef struct {
    long first_process;    /* 0 unless it came from `nestlog run` */
    int64_t started_ns;    /* since 1970 */
    const char *temporary; /* the folder for such files. It has `temporary_bytes`, and no zero at its end */
    int temporary_bytes;
    const char *first_file; /* the first output that is a file; "" if there is none or it is not known */
    /* Where a file system keeps whole seconds, the time cannot tell a file of this run from one that an earlier run
     * wrote in the same second. These are the inodes of the latter, and then zeros. */
    uint64_t earlier_files[NL_MOST_EARLIER_FILES];
} nl_launch;

/* False if no run has been announced. */
bool nl_launch_read(nl_launch *launch);

/* A run that starts now. */
nl_launch nl_launch_new(long first_process);

/* Notes what stands at a path that the run will write. */
void nl_launch_expect(nl_launch *launch, const char *path);

/* Announces it to this process and those that it starts. False if out of memory. */
bool nl_launch_announce(const nl_launch *launch);

/* Whether the file has been written since the run started. */
bool nl_launch_has_written(const nl_launch *launch, const char *path);
