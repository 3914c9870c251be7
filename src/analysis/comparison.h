/* A new run against one or more old ones, and the gate that says whether it got worse. */
#pragma once

#include "analysis/study.h"

/* The keys of the two groups, and so their places. */
enum { NL_OLD, NL_NEW, NL_SIDES };

/* A path fails if its growth passes all three, and the noise of the old runs. */
typedef struct {
    double percent;       /* of the old median; negative for no gate */
    double least_percent; /* a path that is less of the new run cannot fail */
    double least_change;
} nl_gate;

typedef struct {
    uint32_t node;
    nl_figure figure;
    double change;
} nl_regression;

typedef struct nl_comparison {
    const nl_study *study;
    nl_figure whole, self; /* what is compared: the times, or the amounts */
    bool *is_chosen;       /* for each path: whether it lies within a match of the filter */
    nl_gate gate;
    /* The elapsed time first, and then the greatest change. A path is left out if those below it explain its growth. */
    NL_ARRAY(nl_regression) regressions;
} nl_comparison;

/* Of an aligned study. `filter` may be NULL. False if out of memory; free it either way. */
bool nl_compare(nl_comparison *comparison, const nl_study *study, const char *filter, nl_gate gate);
void nl_comparison_free(nl_comparison *comparison);

static inline const nl_group_path *nl_side(const nl_comparison *comparison, int side, uint32_t node)
{
    return &comparison->study->groups.items[side].paths[node];
}

static inline double nl_change(const nl_comparison *comparison, uint32_t node, nl_figure figure)
{
    return nl_side(comparison, NL_NEW, node)->of[figure].median - nl_side(comparison, NL_OLD, node)->of[figure].median;
}
