/* The calls of an MPI path, and their time, by the bytes that they moved. */
#pragma once

#include "profile/profile.h"
#include "rawdata/transfers.h"

enum { NL_SIZE_BINS = 65 };

/* Calls of one path that moved no bytes, in bin 0, or from 2^(bin - 1) to 2^bin - 1. A node's are sorted by bin. */
typedef struct nl_size {
    uint32_t bin;
    nl_u128 calls, time_ns, bytes;
} nl_size;

static inline uint64_t nl_size_least(uint32_t bin)
{
    return bin ? UINT64_C(1) << (bin - 1) : 0;
}

static inline uint64_t nl_size_most(uint32_t bin)
{
    return bin ? 2 * nl_size_least(bin) - 1 : 0;
}
