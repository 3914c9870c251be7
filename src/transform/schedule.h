/* The fixed shape of a reduction, by position among the ranks that take part. It is a binomial tree: the rounds have
 * distances 1, 2, 4 and so on, and each position always holds the merge of a stretch that starts with itself. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NL_DETAIL_RANKS 64

typedef enum {
    NL_RESTS,
    NL_RECEIVES, /* from position + distance */
    NL_SENDS     /* to position - distance */
} nl_turn;

static inline nl_turn nl_schedule_turn(int64_t position, int64_t count, int64_t distance)
{
    int64_t offset = position % (2 * distance);
    return offset == distance ? NL_SENDS : offset == 0 && position + distance < count ? NL_RECEIVES : NL_RESTS;
}

/* Whether the position is one of NL_DETAIL_RANKS that are spread evenly from the first to the last. */
static inline bool nl_schedule_keeps_detail(int64_t position, int64_t count)
{
    if (count <= NL_DETAIL_RANKS)
        return true;
    int64_t nearest = (position * (NL_DETAIL_RANKS - 1) + count - 2) / (count - 1);
    return nearest * (count - 1) / (NL_DETAIL_RANKS - 1) == position;
}
