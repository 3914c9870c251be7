/* What a call moves, worked out from its arguments before it is made. docs/communication.md has the rules.
 * None looks at an argument that MPI ignores, since that may be anything. The common ones are inline. */
#pragma once

#include "adapters/mpi/call.h"
#include "adapters/mpi/peers.h"
#include "adapters/mpi/sizes.h"

/* One block, or one for each peer. Of the counts, and of the types, only one is set. */
typedef struct {
    MPI_Count count;
    const int *counts;
    const MPI_Count *large_counts;
    const MPI_Fint *fortran_counts;
    MPI_Datatype type;
    const MPI_Datatype *types;
    const MPI_Fint *fortran_types;
} nl_blocks;

#define NL_BLOCKS(...) (&(nl_blocks){__VA_ARGS__})

static inline MPI_Count nl_count_at(const nl_blocks *blocks, int peer)
{
    return blocks->counts           ? blocks->counts[peer]
           : blocks->large_counts   ? blocks->large_counts[peer]
           : blocks->fortran_counts ? blocks->fortran_counts[peer]
                                    : blocks->count;
}

static inline MPI_Count nl_bytes_at(const nl_blocks *blocks, int peer)
{
    return nl_bytes(nl_count_at(blocks, peer), blocks->types           ? blocks->types[peer]
                                               : blocks->fortran_types ? nl_fortran_type(&blocks->fortran_types[peer])
                                                                       : blocks->type);
}

__attribute__((always_inline)) static inline MPI_Count nl_bytes_of_first(const nl_blocks *blocks, int count)
{
    if (!blocks->counts && !blocks->large_counts && !blocks->fortran_counts)
        return nl_bytes(blocks->count * count, blocks->type);
    bool has_types = blocks->types || blocks->fortran_types;
    MPI_Count sum = 0;
    for (int peer = 0; peer < count; peer++)
        sum += has_types ? nl_bytes_at(blocks, peer) : nl_count_at(blocks, peer);
    return has_types ? sum : nl_bytes(sum, blocks->type);
}

/* What a status will give the size of. NL_FILE_DATA has the row of its file added. */
typedef uint32_t nl_arrival;
enum { NL_NOTHING, NL_MESSAGE, NL_FILE_DATA };

typedef struct {
    MPI_Count sent, received; /* bytes */
    bool is_message, is_reduction;
    int32_t to; /* of a message: its rank in MPI_COMM_WORLD, or NL_NOT_KNOWN */
    nl_arrival arrival;
} nl_traffic;

void nl_traffic_register(void);

bool nl_is_intercommunicator(MPI_Comm comm);

static inline MPI_Count nl_status_bytes(const MPI_Status *status)
{
#if defined(OPEN_MPI) && !defined(NL_HAS_STANDARD_ABI)
    return (MPI_Count)status->_ucount; /* part of its ABI, and spares a division */
#else
    int few = 0;
    nl_pmpi.Get_count(status, MPI_BYTE, &few); /* cheaper than the call that never overflows */
    MPI_Count bytes = few;
    if (few == MPI_UNDEFINED)
        nl_pmpi.Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes;
#endif
}

__attribute__((always_inline)) static inline void nl_count(nl_traffic traffic)
{
    if (traffic.is_message)
        nestlog_private_message(traffic.to, (uint64_t)NL_MAX(traffic.sent, 0));
    nl_call_moved.amounts[NL_MESSAGES_SENT] += traffic.is_message;
    nl_call_moved.amounts[NL_REDUCTIONS] += traffic.is_reduction;
    nl_call_moved.amounts[NL_BYTES_SENT] += (uint64_t)NL_MAX(traffic.sent, 0);
    nl_call_moved.amounts[NL_BYTES_RECEIVED] += (uint64_t)NL_MAX(traffic.received, 0);
}

__attribute__((always_inline)) static inline void nl_count_with_status(nl_traffic traffic, nl_binding binding,
                                                                       const void *status)
{
    MPI_Status converted;
    if (traffic.arrival)
        traffic.received = nl_status_bytes(nl_status_at(binding, status, 0, &converted));
    nl_count(traffic);
}

static inline nl_traffic nl_no_traffic(void)
{
    return (nl_traffic){0};
}

/* The same traffic, with the rank that its message goes to. */
__attribute__((always_inline)) static inline nl_traffic nl_sent_on(nl_traffic traffic, MPI_Comm comm, int dest)
{
    traffic.to = traffic.is_message ? nl_peer(comm, dest) : NL_NOT_KNOWN;
    return traffic;
}

static inline nl_traffic nl_put_in(nl_traffic traffic, MPI_Win win, int target)
{
    traffic.to = traffic.is_message ? nl_target(win, target) : NL_NOT_KNOWN;
    return traffic;
}

__attribute__((always_inline)) static inline nl_traffic nl_traffic_of_send(const nl_blocks *block, int dest)
{
    if (dest == MPI_PROC_NULL)
        return nl_no_traffic();
    return (nl_traffic){.sent = nl_bytes(block->count, block->type), .is_message = true};
}

static inline nl_traffic nl_traffic_of_receive(int source)
{
    return (nl_traffic){.arrival = source == MPI_PROC_NULL ? NL_NOTHING : NL_MESSAGE};
}

__attribute__((always_inline)) static inline nl_traffic nl_traffic_of_exchange(const nl_blocks *block, int dest,
                                                                               int source)
{
    nl_traffic traffic = nl_traffic_of_send(block, dest);
    traffic.arrival = nl_traffic_of_receive(source).arrival;
    return traffic;
}

static inline nl_traffic nl_traffic_of_read(nl_file_row file)
{
    return (nl_traffic){.arrival = NL_FILE_DATA + file};
}

static inline nl_traffic nl_traffic_of_write(const nl_blocks *block)
{
    return (nl_traffic){.sent = nl_bytes(block->count, block->type)};
}

static inline nl_traffic nl_traffic_of_allreduce(const nl_blocks *block)
{
    MPI_Count bytes = nl_bytes(block->count, block->type);
    return (nl_traffic){.sent = bytes, .received = bytes, .is_reduction = true};
}

__attribute__((always_inline)) static inline nl_traffic nl_traffic_of_alltoall(bool in_place, const nl_blocks *out,
                                                                               const nl_blocks *in, MPI_Comm comm)
{
    int count = nl_peer_count(comm);
    MPI_Count received = nl_bytes_of_first(in, count);
    return (nl_traffic){.sent = in_place ? received : nl_bytes_of_first(out, count), .received = received};
}

nl_traffic nl_traffic_of_get(const nl_blocks *block, int target);
nl_traffic nl_traffic_of_swap(const nl_blocks *out, int dest, const nl_blocks *in, int source);
nl_traffic nl_traffic_of_fetch(const nl_blocks *operand, const nl_blocks *result, MPI_Op op, int target);

nl_traffic nl_traffic_of_broadcast(const nl_blocks *block, int root, MPI_Comm comm);
nl_traffic nl_traffic_of_reduce(const nl_blocks *block, int root, MPI_Comm comm);
nl_traffic nl_traffic_of_exscan(const nl_blocks *block, MPI_Comm comm);
nl_traffic nl_traffic_of_reduce_scatter(const nl_blocks *blocks, MPI_Comm comm);
nl_traffic nl_traffic_of_gather(bool in_place, const nl_blocks *out, const nl_blocks *in, int root, MPI_Comm comm);
nl_traffic nl_traffic_of_scatter(bool in_place, const nl_blocks *out, const nl_blocks *in, int root, MPI_Comm comm);
nl_traffic nl_traffic_of_allgather(bool in_place, const nl_blocks *out, const nl_blocks *in, MPI_Comm comm);
nl_traffic nl_traffic_of_neighbor_allgather(const nl_blocks *out, const nl_blocks *in, MPI_Comm comm);
nl_traffic nl_traffic_of_neighbor_alltoall(const nl_blocks *out, const nl_blocks *in, MPI_Comm comm);
