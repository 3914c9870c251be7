/* The program's MPI, whichever that is, without its header. */
#pragma once

#include <nestlog/record.h>
#include <stdbool.h>

/* An MPI_Comm as it travels in a register: a pointer or an integer. */
typedef uintptr_t nl_comm_handle;
#define NL_NO_COMM ((nl_comm_handle)0)

/* As in nestlog.h, which needs an mpi.h. */
NESTLOG_API nestlog_status nestlog_init(nl_comm_handle comm);
NESTLOG_API nestlog_status nestlog_view(nl_comm_handle comm, const char *outputs);

/* MPI_COMM_WORLD, while an MPI of a known family is running. */
nl_comm_handle nl_world(void);

/* Its size, or else the launcher's. */
int nl_world_size(void);

/* Whether the MPI adapter is in the process, as under `nestlog run`. It starts the recording by itself. */
bool nl_has_mpi_adapter(void);
