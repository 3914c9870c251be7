/* The peaks of memory: of each kept rank, and of each host. What the heap held is in the amounts of its metrics. */
#pragma once

#include "profile/profile.h"

/* Times are since the start of the recording, and 0 for a peak that came before it. Rows are sorted by rank. */
typedef struct nl_rank_memory {
    int32_t rank;
    uint64_t peak_bytes, peak_ns; /* resident */
    uint64_t limit_bytes;         /* of its host */
    uint64_t heap_bytes, heap_ns; /* of the heap's own peak */
    uint64_t exact_from_bytes;    /* smaller blocks are estimated; 0 if the heap was not sampled */
} nl_rank_memory;

/* They are sorted by name. */
typedef struct nl_host_memory {
    nl_text name;
    uint32_t rank_count;
    uint64_t sum_bytes; /* of its ranks' peaks, which need not have been at one time */
    nl_rank_memory largest;
} nl_host_memory;

/* The host that has the rank with the highest peak; NULL if the profile has no peaks. */
const nl_host_memory *nl_host_of_largest_rank(const nl_profile *profile);
