/* A thread's MPI traffic: by node and size, and by the rank that it went to. */
#pragma once

#include "rawdata/block.h"

/* The metrics of MPI's traffic, which a snapshot makes from the transfers. */
typedef enum {
    NL_MESSAGES_SENT,
    NL_BYTES_SENT,
    NL_BYTES_RECEIVED,
    NL_REDUCTIONS,
    NL_TRAFFIC_AMOUNTS
} nl_traffic_amount;

static const char *const nl_traffic_paths[NL_TRAFFIC_AMOUNTS] = {[NL_MESSAGES_SENT] = "mpi/messages_sent",
                                                                 [NL_BYTES_SENT] = "mpi/bytes_sent",
                                                                 [NL_BYTES_RECEIVED] = "mpi/bytes_received",
                                                                 [NL_REDUCTIONS] = "mpi/reductions"};

/* Bin 0 is for no bytes, and bin B for 2^(B - 1) to 2^B - 1. */
static inline uint32_t nl_size_bin(uint64_t bytes)
{
    return bytes ? 64 - (uint32_t)__builtin_clzll(bytes) : 0;
}

/* The MPI calls of one size in one node. */
typedef struct {
    uint64_t key; /* node's index, bin */
    _Atomic uint64_t calls, ticks, amounts[NL_TRAFFIC_AMOUNTS];
} nl_recorded_transfers;

typedef struct {
    uint64_t key; /* rank, 0 */
    _Atomic uint64_t messages, bytes;
} nl_recorded_peer;

#define NL_TRANSFERS_BLOCK                                                                              \
    {                                                                                                   \
        .entry_bytes = sizeof(nl_recorded_transfers), .log2_per_block = 8, .most_entries = NL_MAX_PATHS \
    }
#define NL_PEERS_BLOCK                                                                             \
    {                                                                                              \
        .entry_bytes = sizeof(nl_recorded_peer), .log2_per_block = 8, .most_entries = NL_MAX_PATHS \
    }
