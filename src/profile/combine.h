/* How the amounts of one metric combine, over calls, paths, threads and ranks alike. */
#pragma once

#include <float.h>
#include <math.h>

#include "profile/stat.h"

/* The nearest finite number, which is all that a file can hold. */
static inline double nl_kept_finite(double amount)
{
    return fmax(-DBL_MAX, fmin(amount, DBL_MAX));
}

/* A counter is a sum, and a gauge a maximum. An unknown amount, NaN, makes a sum unknown but not a maximum. */
static inline double nl_combine(bool is_gauge, double a, double b)
{
    if (__builtin_expect(!is_gauge, 1))
        return a + b;
    return isnan(b) || a > b ? a : b;
}

/* The same, of all the ranks in a statistic. */
static inline double nl_combined(bool is_gauge, const nl_real_stat *over_ranks)
{
    return is_gauge ? over_ranks->max : over_ranks->sum;
}
