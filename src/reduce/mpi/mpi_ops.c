#include "reduce/mpi_ops.h"

#include <stdio.h>

#include "loader/mpi/pmpi.h"

enum { TAG = 1 };

static MPI_Comm handle(nl_comm_handle comm)
{
    return (MPI_Comm)comm; /* NOLINT(performance-no-int-to-ptr) */
}

static void explain(int code, char *text, size_t size)
{
    char whole[4 * MPI_MAX_ERROR_STRING] = ""; /* another version may allow more */
    int length;
    nl_pmpi.Error_string(code, whole, &length);
    snprintf(text, size, "%s", whole);
}

static bool has_started(void)
{
    int flag = 0;
    nl_pmpi.Initialized(&flag);
    return flag;
}

static bool has_finished(void)
{
    int flag = 0;
    nl_pmpi.Finalized(&flag);
    return flag;
}

static nl_comm_handle world(void)
{
    return (nl_comm_handle)MPI_COMM_WORLD;
}

static bool is_null(nl_comm_handle comm)
{
    return handle(comm) == MPI_COMM_NULL;
}

static int is_inter(nl_comm_handle comm, bool *answer)
{
    int flag = 0, code = nl_pmpi.Comm_test_inter(handle(comm), &flag);
    *answer = flag;
    return code;
}

static void locate(nl_comm_handle comm, int *rank, int *size)
{
    nl_pmpi.Comm_rank(handle(comm), rank);
    nl_pmpi.Comm_size(handle(comm), size);
}

static int translate(nl_comm_handle from, int rank, nl_comm_handle to)
{
    MPI_Group source, target;
    int there = MPI_UNDEFINED;
    nl_pmpi.Comm_group(handle(from), &source);
    nl_pmpi.Comm_group(handle(to), &target);
    nl_pmpi.Group_translate_ranks(source, 1, &rank, target, &there);
    nl_pmpi.Group_free(&target);
    nl_pmpi.Group_free(&source);
    return there == MPI_UNDEFINED ? -1 : there;
}

static bool holds_all(nl_comm_handle whole, nl_comm_handle part)
{
    return nl_pmpi_holds_all(handle(whole), handle(part));
}

/* Its messages go by the tag, apart from all collectives. Open MPI 4 lets a receive of any tag take them. */
static int create_from_group(MPI_Comm comm, MPI_Comm *made)
{
    enum { UNUSUAL_TAG = 28268 };
    MPI_Group group;
    nl_pmpi.Comm_group(comm, &group);
    int code = nl_pmpi.Comm_create_group(comm, group, UNUSUAL_TAG, made);
    nl_pmpi.Group_free(&group);
    return code;
}

/* Not a duplicate, which would call the callbacks of the program's attributes. */
static int make_own(nl_comm_handle comm, bool may_be_alone, nl_comm_handle *own)
{
    MPI_Comm made;
    int code = may_be_alone ? create_from_group(handle(comm), &made) : nl_pmpi.Comm_split(handle(comm), 0, 0, &made);
    if (code == MPI_SUCCESS) {
        nl_pmpi.Comm_set_errhandler(made, MPI_ERRORS_RETURN);
        *own = (nl_comm_handle)made;
    }
    return code;
}

static void abort_job(nl_comm_handle comm, int status)
{
    nl_pmpi.Abort(handle(comm), status);
}

static void release(nl_comm_handle own)
{
    nl_pmpi.Comm_free(&(MPI_Comm){handle(own)});
}

static int barrier(nl_comm_handle comm)
{
    return nl_pmpi.Barrier(handle(comm));
}

static int broadcast(nl_comm_handle comm, void *bytes, int size, int root)
{
    return nl_pmpi.Bcast(bytes, size, MPI_BYTE, root, handle(comm));
}

static int minimum(nl_comm_handle comm, int own, int *least)
{
    return nl_pmpi.Allreduce(&own, least, 1, MPI_INT, MPI_MIN, handle(comm));
}

static int send_bytes(nl_comm_handle comm, void *bytes, int size, int peer)
{
    return nl_pmpi.Send(bytes, size, MPI_BYTE, peer, TAG, handle(comm));
}

static int receive_bytes(nl_comm_handle comm, void *bytes, int size, int peer)
{
    return nl_pmpi.Recv(bytes, size, MPI_BYTE, peer, TAG, handle(comm), MPI_STATUS_IGNORE);
}

const nl_mpi_ops NL_JOIN(nl_mpi_ops, NL_FAMILY_WORD) = {
    .bind = nl_pmpi_bind,
    .explain = explain,
    .has_started = has_started,
    .has_finished = has_finished,
    .hook_finalize = nl_pmpi_hook_finalize,
    .world = world,
    .is_null = is_null,
    .is_inter = is_inter,
    .locate = locate,
    .translate = translate,
    .holds_all = holds_all,
    .make_own = make_own,
    .abort = abort_job,
    .release = release,
    .barrier = barrier,
    .broadcast = broadcast,
    .minimum = minimum,
    .send = send_bytes,
    .receive = receive_bytes,
};
