/* The MPI of the program, if it has one. */
#pragma once

#include "base/error.h"
#include "reduce/mpi_ops.h"

/* Looks for it, unless it has been found: a program may load it at any time. NULL if there is none that this build
 * knows. If one that it does not know has been started, that is an error too. */
const nl_mpi_ops *nl_mpi_ops_find(nl_error *error);

/* These go by what has been found so far. */
bool nl_mpi_has_started(void);
const char *nl_mpi_version(void);

/* NULL unless MPI has been started, and not yet finalized. */
const nl_mpi_ops *nl_mpi_ops_if_running(void);

/* Turns a failed call into an error. */
bool nl_mpi_check(const nl_mpi_ops *ops, int code, nl_error *error);
