/* A new run against one or more old ones. */
#pragma once

#include <math.h>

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
    nl_figure figure; /* if it is of all call sites, the node is the one that grew most */
    double change;
} nl_regression;

typedef struct nl_comparison {
    const nl_study *study;
    nl_figure whole, self; /* what is compared: the times, or the amounts */
    bool adds_up;          /* whether `whole` includes the children's, as calls and gauges do not */
    bool *is_chosen;       /* for each path: whether it lies within a match of the filter */
    nl_gate gate;
    /* The elapsed time first, and then the greatest change. A path is left out if those below it explain its growth. */
    NL_ARRAY(nl_regression) regressions;
} nl_comparison;

/* Of an aligned study, and not yet judged (gate.h). `filter` may be NULL. False if out of memory; free it either way.
 */
bool nl_compare(nl_comparison *comparison, const nl_study *study, const char *filter, nl_gate gate);
void nl_comparison_free(nl_comparison *comparison);

static inline const nl_group_path *nl_side(const nl_comparison *comparison, int side, uint32_t node)
{
    return &comparison->study->groups.items[side].paths[node];
}

static inline bool nl_side_has(const nl_comparison *comparison, int side, uint32_t node, nl_figure figure)
{
    const nl_group_path *path = nl_side(comparison, side, node);
    return figure == NL_OF_ALL_SITES ? path->has_any_site : path->is_there;
}

/* Whether the path's change is unknown because some run hides paths. */
static inline bool nl_is_obscured(const nl_comparison *comparison, uint32_t node)
{
    return nl_side(comparison, NL_OLD, node)->is_hidden || nl_side(comparison, NL_NEW, node)->is_hidden ||
           comparison->study->is_unlike[node];
}

/* NaN if it is unknown. */
static inline double nl_change(const nl_comparison *comparison, uint32_t node, nl_figure figure)
{
    if (nl_is_obscured(comparison, node))
        return NAN;
    return nl_side(comparison, NL_NEW, node)->of[figure].median - nl_side(comparison, NL_OLD, node)->of[figure].median;
}

/* As much of a figure as one side shows. It weighs and ranks paths, and is never printed. */
static inline double nl_shown(const nl_comparison *comparison, int side, uint32_t node, nl_figure figure)
{
    const nl_group_path *path = nl_side(comparison, side, node);
    return path->is_hidden ? 0 : path->of[figure].median;
}
