/* Sets of ranks, as ascending ranges with a stride: "0-63", "0-65534:2". A set has one spelling however it was built.
 */
#pragma once

#include "base/buffer.h"

#define NL_MAX_RANKS (1 << 24)

typedef struct {
    int32_t first, count, stride;
} nl_range;

typedef NL_ARRAY(nl_range) nl_ranges;

/* A set, seen in an array of ranges. It does not survive the growth of that array. */
typedef struct {
    const nl_range *ranges;
    uint32_t range_count;
} nl_ranks;

nl_ranks nl_ranks_in(const nl_ranges *ranges, nl_span set);
uint32_t nl_ranks_count(nl_ranks ranks);

/* The member at `position` in ascending order, or -1. */
int32_t nl_ranks_at(nl_ranks ranks, uint32_t position);

/* The position of a member; NL_NONE for another rank. */
uint32_t nl_ranks_position(nl_ranks ranks, int32_t rank);
bool nl_ranks_has(nl_ranks ranks, int32_t rank);
bool nl_ranks_equal(nl_ranks a, nl_ranks b);

/* The lowest rank of `all` that its subset `some` lacks, or -1. */
int32_t nl_ranks_first_missing(nl_ranks all, nl_ranks some);

/* The lowest rank in both, or -1. */
int32_t nl_ranks_first_shared(nl_ranks a, nl_ranks b);

/* Adds ranks above all of *set, which is empty or the last set in `ranges`. */
void nl_ranks_extend(nl_ranges *ranges, nl_span *set, nl_range range);

/* These add a set to `ranges`, which must not hold their arguments. */
nl_span nl_ranks_one(nl_ranges *ranges, int32_t rank);
nl_span nl_ranks_copy(nl_ranges *ranges, nl_ranks ranks);
nl_span nl_ranks_union(nl_ranges *ranges, nl_ranks a, nl_ranks b);
nl_span nl_ranks_without(nl_ranges *ranges, nl_ranks all, nl_ranks some);

/* Makes `set`, which lies in `ranges`, hold `more` too, which does not. */
void nl_ranks_add_to(nl_ranges *ranges, nl_span *set, nl_ranks more);

/* Sorts the list, whose ranks differ. If that has failed, so does `ranges`. */
nl_span nl_ranks_from_list(nl_ranges *ranges, nl_indices *list);

/* Takes the parts in any order, with blanks and overlaps. False if `text` is no set, or has a rank past the limit. */
bool nl_ranks_parse(nl_ranges *ranges, const char *text, nl_span *set);
void nl_ranks_format(nl_string *string, nl_ranks ranks);

/* For a sentence: "rank 3", "ranks 0-2 and 7", "ranks 0 to 62 in steps of 2", "ranks 0, 5, 9, 14, 20, 33 and 8 more".
 */
void nl_ranks_describe(nl_string *string, nl_ranks ranks);
