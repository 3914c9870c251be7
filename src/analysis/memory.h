/* Who came nearest to their memory, and which code held it (profile/holder.h). */
#pragma once

#include "rawdata/heap.h"
#include "tables/memory.h"

/* The sum of its ranks' peaks over its limit; NaN if that is not known. */
double nl_host_fullness(const nl_host_memory *host);

/* NULL if the profile has no peaks. */
const nl_host_memory *nl_fullest_host(const nl_profile *profile);

/* Of all ranks but the largest; NaN if there are none. */
double nl_mean_peak_of_others(const nl_profile *profile);

bool nl_is_heap_metric(const char *path); /* which may be NULL */
bool nl_profile_has_heap(const nl_profile *profile);

typedef struct {
    uint32_t node, paths; /* of a name: the path that has most, and how many have any */
    double bytes[NL_HEAP_AMOUNTS];
} nl_holder;

typedef struct {
    int32_t rank;           /* or -1 for sums over all ranks */
    double period_bytes;    /* between samples, on the largest rank */
    nl_holder all;          /* its node is the root */
    NL_ARRAY(nl_holder) of; /* each node. Only holders have any bytes */
} nl_holders;

/* Those of this rank if its rows are kept, and else of all. The caller frees `of`, and looks whether it has failed. */
nl_holders nl_holders_on(const nl_profile *profile, int32_t rank);

/* Leaves in `of` one for each name, with all its paths. A function is often called on hundreds, each with a little. */
void nl_join_holders(nl_holders *holders, const nl_profile *profile, nl_heap_amount chooses_path);

/* The one that has the most of an amount; or all zero. */
nl_holder nl_largest_holder(const nl_holders *holders, nl_heap_amount amount);

/* Joins them, and leaves those that a short table needs, the largest at the peak first, and gives the sum of the
 * others. */
nl_holder nl_keep_main_holders(nl_holders *holders, const nl_profile *profile);
