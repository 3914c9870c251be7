/* The samples of a function and its calls of MPI, by line of its source. */
#pragma once

#include "profile/profile.h"

/* What passed through one line of a function, on all ranks. A node's lines are sorted by file and number. Without debug
 * information it has one, with no file and the number 0. */
typedef struct nl_line {
    nl_text file;
    uint32_t number;
    uint64_t samples, mpi_calls;
} nl_line;

/* Those that passed through a function, on all ranks; NaN if they are not known. */
double nl_node_samples(const nl_profile *profile, const nl_node *node);
