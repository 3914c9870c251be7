#include "reduce/team.h"

bool nl_mpi_has_started(void)
{
    int started = 0;
    PMPI_Initialized(&started);
    return started;
}

bool nl_mpi_is_running(void)
{
    int finished = 0;
    PMPI_Finalized(&finished);
    return !finished && nl_mpi_has_started();
}

bool nl_mpi_check(int code, nl_error *error)
{
    if (code == MPI_SUCCESS)
        return true;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    PMPI_Error_string(code, text, &length);
    return nl_fail(error, NESTLOG_ERROR_MPI, "MPI failed: %s", text);
}

bool nl_team_form(MPI_Comm comm, nl_team *team, nl_error *error)
{
    *team = (nl_team){.comm = MPI_COMM_NULL, .rank = 0, .size = 1};
    if (comm == MPI_COMM_NULL)
        return true;
    if (!nl_mpi_is_running())
        return nl_fail(error, NESTLOG_ERROR_STATE, "a communicator was given %s",
                       nl_mpi_has_started() ? "after MPI_Finalize"
                                            : "before MPI_Init; without MPI, pass MPI_COMM_NULL");
    int is_inter = 0;
    if (!nl_mpi_check(PMPI_Comm_test_inter(comm, &is_inter), error))
        return false;
    if (is_inter)
        return nl_fail(error, NESTLOG_ERROR_ARGUMENT, "an intercommunicator was given; merge it first");
    MPI_Comm own;
    if (!nl_mpi_check(PMPI_Comm_dup(comm, &own), error))
        return false;
    team->comm = own;
    PMPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
    PMPI_Comm_rank(own, &team->rank);
    PMPI_Comm_size(own, &team->size);
    return true;
}

void nl_team_disband(nl_team *team)
{
    if (team->comm != MPI_COMM_NULL)
        PMPI_Comm_free(&team->comm);
    *team = (nl_team){.comm = MPI_COMM_NULL, .rank = 0, .size = 1};
}

void nl_team_share(const nl_team *team, void *bytes, size_t size, nl_error *error)
{
    if (team->size > 1)
        nl_mpi_check(PMPI_Bcast(bytes, (int)size, MPI_BYTE, 0, team->comm), error);
}

int nl_team_first(const nl_team *team, bool condition, nl_error *error)
{
    int mine = condition ? team->rank : team->size, first = mine;
    if (team->size > 1)
        nl_mpi_check(PMPI_Allreduce(&mine, &first, 1, MPI_INT, MPI_MIN, team->comm), error);
    return first;
}

bool nl_team_agree(const nl_team *team, nl_error *error)
{
    int first = nl_team_first(team, error->status != NESTLOG_OK, error);
    if (team->size > 1 && first < team->size)
        nl_mpi_check(PMPI_Bcast(error, sizeof *error, MPI_BYTE, first, team->comm), error);
    return error->status == NESTLOG_OK;
}
