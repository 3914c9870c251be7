/* Who sent how much to whom: exactly for the kept senders, and in blocks for all. */
#pragma once

#include "profile/profile.h"

enum { NL_MATRIX_SIDE = 128 };

/* From one rank to another, or from one block of ranks to another. They are sorted by `from` and `to`. */
typedef struct nl_flow {
    int32_t from, to;
    uint64_t messages, bytes;
} nl_flow;

typedef struct nl_exchange {
    uint32_t block_bits; /* a block of the matrix has 2 to this power of ranks */
    uint32_t senders;
    nl_stat peers; /* of each sender */
} nl_exchange;
