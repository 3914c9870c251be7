/* Which of the kept ranks have much more or much less work than the others. */
#pragma once

#include "analysis/rules/rules.h"

typedef struct {
    nl_span ranks;  /* in the findings' ranges; empty if none stands out */
    double cost_ns; /* what the mean rank would gain if they did not */
} nl_outliers;

typedef struct {
    nl_outliers late, idle;
    double loss_ns; /* the most work less the mean */
    double least_ns, most_ns;
} nl_work_spread;

/* Of the main threads' self time in the nodes that count. */
nl_work_spread nl_spread_of_work(nl_rule_context *context, const bool *counts);
