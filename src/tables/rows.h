/* The figures of each thread of the ranks that are kept in detail. */
#pragma once

#include "profile/profile.h"

/* One thread of one rank in a node. A node's rows are sorted by rank and thread; thread 0 is the main thread. */
typedef struct nl_row {
    int32_t rank;
    uint32_t thread;
    uint64_t calls, time_ns, self_ns;
    nl_span values;
} nl_row;

typedef struct nl_value {
    uint32_t metric;
    double amount;
} nl_value;

double nl_row_metric(const nl_profile *profile, const nl_row *row, uint32_t metric);

/* Those of the node's rows that are of this rank. */
nl_span nl_rows_of_rank(const nl_profile *profile, const nl_node *node, int32_t rank);

/* The index of the row of its main thread; NL_NONE if it has none. */
uint32_t nl_main_row(const nl_profile *profile, const nl_node *node, int32_t rank);

/* For each row, its time outside MPI, as the self times at and below it give it; 0 unless it is of a main thread. The
 * caller frees it. NULL if out of memory. */
uint64_t *nl_rows_outside_mpi(const nl_profile *profile);
