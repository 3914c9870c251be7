/* The ranks of a collective call, on a communicator of our own. */
#ifndef NL_TEAM_H
#define NL_TEAM_H

#include "reduce/program_mpi.h"

typedef struct {
    const nl_network *network; /* NULL for a process on its own, which makes no MPI call */
    nl_comm comm;
    int rank, size;
} nl_team;

/* All of these are collective. After a failure, and for a null communicator, the team is this process alone. */
bool nl_team_form(nl_comm comm, nl_team *team, nl_error *error);
void nl_team_disband(nl_team *team);

/* Gives every rank the first rank's bytes. */
void nl_team_share(const nl_team *team, void *bytes, size_t size, nl_error *error);

/* The lowest rank on which `condition` holds, or the team's size. */
int nl_team_first(const nl_team *team, bool condition, nl_error *error);

/* Gives every rank the error of the lowest rank that has one. True if none has. */
bool nl_team_agree(const nl_team *team, nl_error *error);

#endif
