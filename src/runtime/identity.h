/* Who this process is. */
#pragma once

#include <stdint.h>

/* In MPI_COMM_WORLD; without MPI, among the launcher's processes, or else 0 of 1. Still answers after MPI_Finalize. */
int nl_world_rank(void);
int nl_world_size(void);

/* Stores the program, the host and the MPI library as metadata. */
void nl_identity_record(void);

uint64_t nl_host_hash(void);
