/* New numbers for the ranks of a profile: first, first + 1 and so on, in their order. */
#pragma once

#include "profile/ranks.h"

typedef struct {
    nl_ranges old_ranges, *new_ranges;
    nl_ranks covered;
    int32_t first;
} nl_numbering;

/* A rank that is not covered has no place, and gets that of the next one that is. */
void nl_move_rank(const nl_numbering *plan, int32_t *rank);

/* From the old ranges to the new. */
void nl_move_set(const nl_numbering *plan, nl_span *set);

/* For either type of statistic. */
#define NL_MOVE_EXTREMES(plan, stat) (nl_move_rank(plan, &(stat).min_rank), nl_move_rank(plan, &(stat).max_rank))
