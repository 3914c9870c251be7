#include "profile/stat.h"

#include <float.h>
#include <math.h>

nl_stat nl_stat_of(uint64_t value, int32_t rank)
{
    return (nl_stat){.sum = value, .min = value, .max = value, .min_rank = rank, .max_rank = rank};
}

nl_real_stat nl_real_stat_of(double value, int32_t rank)
{
    return (nl_real_stat){.sum = value, .min = value, .max = value, .min_rank = rank, .max_rank = rank};
}

long double nl_scatter_merge(nl_sums a, nl_sums b)
{
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b.scatter : a.scatter;
    long double count = a.count + b.count, apart = a.sum * b.count - b.sum * a.count;
    return a.scatter * count / a.count + b.scatter * count / b.count + apart * apart / (a.count * b.count);
}

/* For either type of statistic. The lowest rank wins a tie, which makes the merge associative and commutative. */
#define TAKE_EXTREMES(into, from)                                                                               \
    do {                                                                                                        \
        if ((from)->min < (into)->min || ((from)->min == (into)->min && (from)->min_rank < (into)->min_rank)) { \
            (into)->min = (from)->min;                                                                          \
            (into)->min_rank = (from)->min_rank;                                                                \
        }                                                                                                       \
        if ((from)->max > (into)->max || ((from)->max == (into)->max && (from)->max_rank < (into)->max_rank)) { \
            (into)->max = (from)->max;                                                                          \
            (into)->max_rank = (from)->max_rank;                                                                \
        }                                                                                                       \
    } while (0)

/* The conversion from 128 bits is a library call, and rarely needed. */
static long double widen(nl_u128 value)
{
    return value <= INT64_MAX ? (long double)(int64_t)value : (long double)value;
}

nl_stat nl_stat_merge(const nl_stat *a, uint64_t a_count, const nl_stat *b, uint64_t b_count)
{
    if (!a_count || !b_count)
        return a_count ? *a : *b;
    nl_stat merged = *a;
    merged.sum += b->sum;
    merged.scatter = rint((double)nl_scatter_merge((nl_sums){a_count, widen(a->sum), a->scatter},
                                                   (nl_sums){b_count, widen(b->sum), b->scatter}));
    TAKE_EXTREMES(&merged, b);
    return merged;
}

static double kept_finite(long double value)
{
    return value > DBL_MAX ? DBL_MAX : value < -DBL_MAX ? -DBL_MAX : (double)value;
}

nl_real_stat nl_real_stat_merge(const nl_real_stat *a, uint64_t a_count, const nl_real_stat *b, uint64_t b_count)
{
    if (!a_count || !b_count)
        return a_count ? *a : *b;
    nl_real_stat merged = *a;
    merged.sum = kept_finite(a->sum + b->sum);
    merged.scatter =
        kept_finite(nl_scatter_merge((nl_sums){a_count, a->sum, a->scatter}, (nl_sums){b_count, b->sum, b->scatter}));
    TAKE_EXTREMES(&merged, b);
    return merged;
}

nl_u128 nl_rounded_mean(nl_u128 sum, nl_u128 count)
{
    return count ? (sum + count / 2) / count : 0;
}
