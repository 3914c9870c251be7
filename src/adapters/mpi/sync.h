/* The barrier before a blocking collective, under --sync. */
#pragma once

#include "loader/mpi/pmpi.h"

extern bool nl_wants_sync;

/* From now on a communicator may hold processes of another job. */
void nl_sync_expect_other_jobs(void);
void nl_sync(MPI_Comm comm);

/* A macro, so that a Fortran handle is converted only when it is needed. */
#define NL_SYNC(comm) (nl_wants_sync ? nl_sync(comm) : (void)0)
