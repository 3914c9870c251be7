/* The items of a profile that say who sent what to whom, and what a rank was waiting on. */
#ifndef NL_PROFILE_MESSAGES_H
#define NL_PROFILE_MESSAGES_H

#include "profile/stat.h"

enum { NL_MATRIX_SIDE = 128, NL_SIZE_BINS = 65 };

/* From one rank to another, or from one block of ranks to another. They are sorted by `from` and `to`. */
typedef struct {
    int32_t from, to;
    uint64_t messages, bytes;
} nl_flow;

typedef NL_ARRAY(nl_flow) nl_flows;

typedef struct {
    uint32_t block_bits; /* a block of the matrix has 2 to this power of ranks */
    uint32_t senders;
    nl_stat peers; /* of each sender */
} nl_exchange;

/* Calls of one path that moved no bytes, in bin 0, or from 2^(bin - 1) to 2^bin - 1. A node's are sorted by bin. */
typedef struct {
    uint32_t bin;
    nl_u128 calls, time_ns, bytes;
} nl_size;

static inline uint32_t nl_size_bin(uint64_t bytes)
{
    return bytes ? 64 - (uint32_t)__builtin_clzll(bytes) : 0;
}

static inline uint64_t nl_size_least(uint32_t bin)
{
    return bin ? UINT64_C(1) << (bin - 1) : 0;
}

static inline uint64_t nl_size_most(uint32_t bin)
{
    return bin ? 2 * nl_size_least(bin) - 1 : 0;
}

/* The numbers of these are part of the XML format. */
typedef enum { NL_PENDING_OTHER = 1, NL_PENDING_SEND, NL_PENDING_RECEIVE, NL_PENDING_COLLECTIVE } nl_pending_kind;

enum { NL_ANY = -1, NL_NOT_KNOWN = -2 };

/* A call or a request that has begun and not ended. Ranks are those of MPI_COMM_WORLD. */
typedef struct {
    uint32_t kind, is_awaited;
    int32_t peer;     /* or NL_ANY, or NL_NOT_KNOWN */
    int32_t tag;      /* or NL_ANY; of a collective, a number that tells which */
    nl_range members; /* of its communicator. The stride is 0 if only their count is known */
    uint32_t serial;  /* 1 more than the collectives that the rank had entered with these members; 0 if not known */
} nl_pending;

/* A rank of a recovered job. They are sorted by rank. */
typedef struct {
    int32_t rank;
    bool is_blocked;  /* every thread that is known to use MPI is in a call, and all that is pending is listed */
    bool has_threads; /* others may yet use MPI */
    int64_t heard;    /* seconds since 1970 */
    uint64_t age_ns;  /* of the youngest of those calls, by then */
    nl_span pending;
} nl_waiter;

#endif
