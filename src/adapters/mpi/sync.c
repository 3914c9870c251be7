/* Another job may run without us, or without --sync, and would not join a barrier. It can be on the far side of an
 * intercommunicator, or in a communicator that was merged from one. */
#include "adapters/mpi/sync.h"

#include <nestlog.h>
#include <pthread.h>

#include "adapters/mpi/traffic.h"

bool nl_wants_sync;
static _Atomic bool has_merged;
static int verdict_key = MPI_KEYVAL_INVALID;

static int forget_verdict(MPI_Comm comm, int key, void *verdict, void *extra)
{
    (void)comm, (void)key, (void)verdict, (void)extra;
    return MPI_SUCCESS;
}

static void make_key(void)
{
    nl_pmpi.Comm_create_keyval(nl_never_copy, forget_verdict, &verdict_key, NULL);
}

void nl_sync_expect_other_jobs(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!nl_wants_sync)
        return;
    pthread_once(&once, make_key);
    has_merged = true;
}

/* Comparing groups is slow, so the communicator keeps the answer. */
static bool is_of_this_job(MPI_Comm comm)
{
    static bool verdicts[] = {false, true};
    bool *verdict;
    int is_known = 0;
    nl_pmpi.Comm_get_attr(comm, verdict_key, &verdict, &is_known);
    if (!is_known) {
        verdict = &verdicts[nl_pmpi_holds_all(MPI_COMM_WORLD, comm)];
        nl_pmpi.Comm_set_attr(comm, verdict_key, verdict);
    }
    return *verdict;
}

void nl_sync(MPI_Comm comm)
{
    if (comm != MPI_COMM_NULL && !nl_is_intercommunicator(comm) && (!has_merged || is_of_this_job(comm)))
        nestlog_sync(comm);
}
