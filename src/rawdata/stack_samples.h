/* Sampled stacks are a tree of their own, of all threads, whose blocks are thread 0's. The entries at its top say which
 * thread was in which node: their key has NL_ANCHOR and the thread, and then the node. Time that is not compute has an
 * entry below its innermost frame, whose id is the negative of its activity. */
#pragma once

#include "profile/name.h"
#include "rawdata/block.h"

typedef struct {
    uint64_t key;                 /* parent's index, id of an address */
    _Atomic uint64_t samples, ns; /* of the stacks that end here */
    _Atomic uint64_t latest;      /* the number of the last of them, among all samples */
} nl_sampled_frame;

/* The id of an entry whose children are addresses in the function that began the event. They give a line, and no node.
 */
#define NL_IN_EVENTS_FUNCTION (-NL_ACTIVITIES)

#define NL_ANCHOR (UINT32_C(1) << 31)
#define NL_OUTSIDE_EVENTS (UINT32_C(1) << 30) /* a worker had nothing open, and the node is as in nl_foreign_node */
#define NL_NO_HANDLER (UINT32_C(1) << 29)     /* it never recorded, and such threads are numbered among themselves */
#define NL_MAX_SAMPLED_THREADS 4096

/* A node of another thread: the main thread's stage, or where a parallel region started. */
enum { NL_FOREIGN_INDEX_BITS = 22, NL_MAX_FOREIGN_THREADS = 1 << (32 - NL_FOREIGN_INDEX_BITS) };
_Static_assert(NL_MAX_PATHS < 1 << NL_FOREIGN_INDEX_BITS, "it holds any index");

static inline uint32_t nl_foreign_node(uint32_t thread, uint32_t index)
{
    return thread << NL_FOREIGN_INDEX_BITS | index;
}

static inline uint32_t nl_thread_of_foreign_node(uint32_t node)
{
    return node >> NL_FOREIGN_INDEX_BITS;
}

static inline uint32_t nl_index_of_foreign_node(uint32_t node)
{
    return node % (1u << NL_FOREIGN_INDEX_BITS);
}

#define NL_STACK_SAMPLES_BLOCK                                                                \
    {                                                                                         \
        .entry_bytes = sizeof(nl_sampled_frame), .log2_per_block = 10, .most_entries = 500000 \
    }
