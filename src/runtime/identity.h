/* Who this process is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Asks MPI, if it is running. Only for a thread that may call MPI now. */
void nl_world_learn(void);
bool nl_world_is_learnt(void);

/* For a helper (base/ancestry.h), which is no rank whatever its variables say. */
void nl_world_ignore_launcher(void);

/* In MPI_COMM_WORLD, once that has been learnt; else as in base/launch.h. */
int nl_world_rank(void);
int nl_world_size(void);

/* Stores the program, its user and batch job, the host and the MPI library as metadata. */
void nl_identity_record(bool keeps_arguments);

uint64_t nl_host_hash(void);
