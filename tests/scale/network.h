/* Stands in for the MPI calls of src/reduce, so that one process can run it for any number of ranks, one after another.
 * A rank takes profiles only from higher ones, so the ranks run from the last to the first, and none has to wait. */
#ifndef SCALE_NETWORK_H
#define SCALE_NETWORK_H

#include "reduce/mpi_ops.h"

extern const nl_mpi_ops simulated_network;

/* Of the longest chain of steps that leads to a point, by each measure. */
typedef struct {
    uint64_t rounds, messages, bytes;
    double cpu_ns; /* by the wall clock, the longest chain would be one on which this process lost its core */
} chain;

void network_start(int ranks);

/* What follows is done by this rank. */
void network_become(int rank);

/* Up to now, on the present rank. */
chain network_chain(void);

#endif
