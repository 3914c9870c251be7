/* A thread's amounts: a cell for each pair of a node and a metric that was used. */
#pragma once

#include "rawdata/block.h"

#define NL_MAX_METRICS 4096

typedef struct {
    uint64_t key; /* node's index, metric; a gauge is negative */
    _Atomic double amount;
} nl_cell;

#define NL_CELLS_BLOCK                                                                     \
    {                                                                                      \
        .entry_bytes = sizeof(nl_cell), .log2_per_block = 10, .most_entries = NL_MAX_PATHS \
    }
