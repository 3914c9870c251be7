/* A count of different things, which merges in bounded memory. It keeps their smallest hashes, and the share of those
 * that two sets have in common tells how far the sets overlap (MinHash). So a union is exact for small sets, and for
 * sets that are equal or have nothing in common. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { NL_KEPT_HASHES = 16 };

typedef struct {
    uint64_t count;
    uint64_t hashes[NL_KEPT_HASHES]; /* ascending, and then zeros */
    bool is_estimate;
} nl_distinct;

/* Counts a thing that is new to it. The hash is not 0. */
void nl_distinct_add(nl_distinct *set, uint64_t hash);

nl_distinct nl_distinct_union(const nl_distinct *a, const nl_distinct *b);
