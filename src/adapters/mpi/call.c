#include "adapters/mpi/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adapters/mpi/requests.h"
#include "adapters/mpi/traffic.h"

_Atomic bool nl_mpi_is_watched;
bool nl_mpi_wants_sync;
_Thread_local bool nl_is_in_call __attribute__((tls_model("initial-exec")));

/* The two families disagree on what a handle is, so no handle of ours may reach the other one. */
static bool runs_on(const char *family)
{
    char version[8192 + MPI_MAX_LIBRARY_VERSION_STRING] = ""; /* the other's limit may be the greater */
    int length;
    PMPI_Get_library_version(version, &length);
    return strncmp(version, family, strlen(family)) == 0;
}

static bool fits_the_program(void)
{
#ifdef OPEN_MPI
    if (!runs_on("MPICH"))
        return true;
    fputs("nestlog: nothing is recorded: the program uses MPICH; build nestlog with that MPI\n", stderr);
    return false;
#else
    if (!runs_on("Open MPI"))
        return true;
    /* Its pointers do not even survive passing through a wrapper, so the next call would crash. */
    fputs("nestlog: cannot go on: the program uses Open MPI; build nestlog with that MPI\n", stderr);
    _Exit(2);
#endif
}

void nl_call_start(void)
{
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_started) || !fits_the_program())
        return;
    int threading = MPI_THREAD_MULTIPLE;
    PMPI_Query_thread(&threading);
    nl_requests_share(threading == MPI_THREAD_MULTIPLE);
    nestlog_init(MPI_COMM_WORLD); /* says what is wrong by itself, and MPI_Finalize ends it */
    nl_mpi_wants_sync = nestlog_sync_is_wanted();
    nl_sizes_learn();
    nl_traffic_register();
    nl_mpi_is_watched = true;
}

/* Levels are states and do not nest, unlike pauses. Other levels than 0 and 1 mean other things to other tools. */
void nl_call_control(int level)
{
    static _Thread_local bool is_paused;
    if (!nl_mpi_is_watched || level != (is_paused ? 1 : 0))
        return;
    is_paused = !is_paused;
    if (is_paused)
        nestlog_pause();
    else
        nestlog_resume();
}

nestlog_id nl_call_register(nl_call_event *event)
{
    nestlog_id id = nestlog_register(NESTLOG_EVENT, event->name, SIZE_MAX, "mpi");
    event->id = id;
    return id;
}

/* The far side of an intercommunicator may be another job, which would not join the barrier. */
void nl_call_barrier(MPI_Comm comm)
{
    if (comm != MPI_COMM_NULL && !nl_is_intercommunicator(comm))
        nestlog_sync(comm);
}
