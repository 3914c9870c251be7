/* How well the threads of a rank are used. Parallel regions are events on LLVM's OpenMP runtime, and teams on GCC's. */
#pragma once

#include "profile/profile.h"

/* What the threads lose at barriers, as means over ranks. */
typedef struct {
    uint32_t place; /* the node of the region, or the one in which it starts */
    double mean_ns, least_ns, most_ns;
} nl_barrier_waits;

/* Those that the node knows of. All zero if there are none. */
nl_barrier_waits nl_node_barrier_waits(const nl_profile *profile, uint32_t index);

/* The most threads of one rank that were seen in one path; at least 1. */
uint32_t nl_most_threads(const nl_profile *profile);

/* The share of the time outside MPI in which a thread does useful work, as a mean over threads: POP's OpenMP parallel
 * efficiency. NaN if no parallel region was recorded. */
double nl_thread_efficiency(const nl_profile *profile);
