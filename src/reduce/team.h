/* The ranks of a collective call, on a communicator of our own. Only PMPI_ calls are made, here and in all of the
 * library, so that no tool counts our traffic as the program's. */
#ifndef NL_TEAM_H
#define NL_TEAM_H

#include <mpi.h>

#include "base/error.h"

typedef struct {
    MPI_Comm comm; /* MPI_COMM_NULL for a process on its own, which makes no MPI call */
    int rank, size;
} nl_team;

bool nl_mpi_has_started(void);

/* Started, and not yet finalized. */
bool nl_mpi_is_running(void);

/* Turns a failed MPI call into an error. */
bool nl_mpi_check(int code, nl_error *error);

/* All of these are collective. */
bool nl_team_form(MPI_Comm comm, nl_team *team, nl_error *error);
void nl_team_disband(nl_team *team);

/* Gives every rank the first rank's bytes. */
void nl_team_share(const nl_team *team, void *bytes, size_t size, nl_error *error);

/* The lowest rank on which `condition` holds, or the team's size. */
int nl_team_first(const nl_team *team, bool condition, nl_error *error);

/* Gives every rank the error of the lowest rank that has one. True if none has. */
bool nl_team_agree(const nl_team *team, nl_error *error);

#endif
