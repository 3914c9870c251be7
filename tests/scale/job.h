/* What each rank of an imagined job has recorded: a tree that branches ten ways, in which every path counts flops and
 * takes a time that depends on the rank. test_simulated.py has the same formulas. */
#ifndef SCALE_JOB_H
#define SCALE_JOB_H

#include "rawdata/recording.h"

typedef enum {
    EQUAL,     /* every rank has the same paths */
    OWN,       /* and three more, which no other rank has */
    ALTERNATE, /* only even ranks enter the leaves, and ranks are dealt to the hosts in turn */
    IRREGULAR, /* half of the ranks, in no pattern, enter the last tenth of the paths */
    SHAPES
} job_shape;

typedef struct {
    int ranks, paths;
    job_shape shape;
    bool has_messages; /* to the 26 neighbours in a periodic grid of 64 by 32 by as many as it takes */
    bool has_timeline; /* at each timeline sample the ranks are spread over 20 paths, of which every tenth is MPI */
} job;

/* It lasts until the next call. */
const nl_recording *job_recording(const job *plan, int rank);

#endif
