#include "reduce/team.h"

static const nl_team alone = {.size = 1};

/* A profile knows its ranks by their number in MPI_COMM_WORLD, which two jobs would share. If there are two, some
 * neighbours belong to different ones. */
static bool is_of_one_job(const nl_team *team, nl_error *error)
{
    int neighbour = (team->rank + 1) % team->size;
    bool is_stranger = team->network->translate(team->comm, neighbour, team->network->world()) < 0;
    return nl_team_first(team, is_stranger, error) == team->size;
}

bool nl_team_form(nl_comm comm, nl_team *team, nl_error *error)
{
    *team = alone;
    nl_error unknown = {0};
    const nl_network *network = nl_network_find(&unknown);
    if (!comm || (network ? network->is_null(comm) : unknown.status == NESTLOG_OK))
        return true;
    if (!network)
        return nl_fail(error, unknown.status, "%s", unknown.text);
    if (!nl_network_if_running())
        return nl_fail(error, NESTLOG_ERROR_STATE, "a communicator was given %s",
                       nl_mpi_has_started() ? "after MPI_Finalize"
                                            : "before MPI_Init; without MPI, pass MPI_COMM_NULL");
    bool is_inter;
    if (!nl_mpi_check(network, network->is_inter(comm, &is_inter), error))
        return false;
    if (is_inter)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "an intercommunicator was given; merge it first");
    if (!nl_mpi_check(network, network->make_own(comm, &team->comm), error))
        return false;
    team->network = network;
    network->locate(team->comm, &team->rank, &team->size);
    if (is_of_one_job(team, error))
        return true;
    nl_team_disband(team);
    return nl_fail(error, NESTLOG_ERROR_ARGUMENT,
                   "the communicator joins separately started jobs; give each its own MPI_COMM_WORLD");
}

void nl_team_disband(nl_team *team)
{
    if (team->network)
        team->network->release(team->comm);
    *team = alone;
}

void nl_team_share(const nl_team *team, void *bytes, size_t size, nl_error *error)
{
    if (team->size > 1)
        nl_mpi_check(team->network, team->network->broadcast(team->comm, bytes, (int)size, 0), error);
}

int nl_team_first(const nl_team *team, bool condition, nl_error *error)
{
    int mine = condition ? team->rank : team->size, first = mine;
    if (team->size > 1)
        nl_mpi_check(team->network, team->network->minimum(team->comm, mine, &first), error);
    return first;
}

bool nl_team_agree(const nl_team *team, nl_error *error)
{
    int first = nl_team_first(team, error->status != NESTLOG_OK, error);
    if (team->size > 1 && first < team->size)
        nl_mpi_check(team->network, team->network->broadcast(team->comm, error, sizeof *error, first), error);
    return error->status == NESTLOG_OK;
}
