#include "adapters/mpi/call.h"

#include <stdio.h>
#include <string.h>

#include "adapters/mpi/requests.h"
#include "adapters/mpi/traffic.h"

_Atomic bool nl_mpi_is_watched;
bool nl_mpi_wants_sync;
_Thread_local bool nl_is_in_call __attribute__((tls_model("initial-exec")));

#ifdef OPEN_MPI
#define OTHER_FAMILY "MPICH"
#else
#define OTHER_FAMILY "Open MPI"
#endif

/* The two families disagree on what a handle is, so no handle of ours may reach the other one. */
static bool runs_on_other_family(void)
{
    char version[8192 + MPI_MAX_LIBRARY_VERSION_STRING] = ""; /* the other's limit may be the greater */
    int length;
    PMPI_Get_library_version(version, &length);
    return strncmp(version, OTHER_FAMILY, strlen(OTHER_FAMILY)) == 0;
}

void nl_call_start(void)
{
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_started))
        return;
    if (runs_on_other_family()) {
        fputs("nestlog: nothing is recorded: the program uses " OTHER_FAMILY "; build nestlog with that MPI\n", stderr);
        return;
    }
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
