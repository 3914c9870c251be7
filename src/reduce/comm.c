#include "reduce/comm.h"

const nl_comm nl_alone = {.size = 1};

/* A profile knows its ranks by their number in MPI_COMM_WORLD, which two jobs would share. If there are two, some
 * neighbours belong to different ones. */
static bool is_of_one_job(const nl_comm *comm, nl_error *error)
{
    int neighbour = (comm->rank + 1) % comm->size;
    bool is_stranger = comm->ops->translate(comm->handle, neighbour, comm->ops->world()) < 0;
    return nl_comm_lowest_rank(comm, is_stranger, error) == comm->size;
}

bool nl_comm_look_at(nl_comm_handle handle, nl_comm *comm, nl_error *error)
{
    *comm = nl_alone;
    nl_error unknown = {0};
    const nl_mpi_ops *ops = nl_mpi_ops_find(&unknown);
    if (!handle || (ops ? ops->is_null(handle) : unknown.status == NESTLOG_OK))
        return true;
    if (!ops)
        return nl_fail(error, unknown.status, "%s", unknown.text);
    if (!nl_mpi_ops_if_running())
        return nl_fail(error, NESTLOG_ERROR_STATE, "a communicator was given %s",
                       nl_mpi_has_started() ? "after MPI_Finalize"
                                            : "before MPI_Init; without MPI, pass MPI_COMM_NULL");
    bool is_inter;
    if (!nl_mpi_check(ops, ops->is_inter(handle, &is_inter), error))
        return false;
    if (is_inter)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "an intercommunicator was given; merge it first");
    *comm = (nl_comm){.ops = ops, .handle = handle};
    ops->locate(handle, &comm->rank, &comm->size);
    return true;
}

bool nl_comm_set_up(const nl_comm *given, bool may_be_alone, nl_comm *comm, nl_error *error)
{
    *comm = nl_alone;
    nl_comm own = *given;
    if (!own.ops)
        return true;
    if (!nl_mpi_check(own.ops, own.ops->make_own(given->handle, may_be_alone, &own.handle), error))
        return false;
    *comm = own;
    if (is_of_one_job(comm, error))
        return true;
    nl_comm_free(comm);
    return nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                   "the communicator joins separately started jobs; give each its own MPI_COMM_WORLD");
}

void nl_comm_free(nl_comm *comm)
{
    if (comm->ops)
        comm->ops->release(comm->handle);
    *comm = nl_alone;
}

void nl_comm_broadcast(const nl_comm *comm, void *bytes, size_t size, nl_error *error)
{
    if (comm->size > 1)
        nl_mpi_check(comm->ops, comm->ops->broadcast(comm->handle, bytes, (int)size, 0), error);
}

int nl_comm_lowest_rank(const nl_comm *comm, bool condition, nl_error *error)
{
    int mine = condition ? comm->rank : comm->size, first = mine;
    if (comm->size > 1)
        nl_mpi_check(comm->ops, comm->ops->minimum(comm->handle, mine, &first), error);
    return first;
}

bool nl_comm_agree(const nl_comm *comm, nl_error *error)
{
    int first = nl_comm_lowest_rank(comm, error->status != NESTLOG_OK, error);
    if (comm->size > 1 && first < comm->size)
        nl_mpi_check(comm->ops, comm->ops->broadcast(comm->handle, error, sizeof *error, first), error);
    return error->status == NESTLOG_OK;
}
