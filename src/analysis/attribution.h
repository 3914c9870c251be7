/* *Time attribution* shares the elapsed time of a run among the paths that are to blame for it. A path gets its own
 * work, the waiting that it caused, and the transfer in it. So a call in which ranks merely wait gets nothing. */
#pragma once

#include "profile/profile.h"

typedef enum { NL_FOR_WORK, NL_FOR_WAITING, NL_FOR_TRANSFER, NL_CAUSES } nl_cause;

/* Of the main threads, as means over ranks. */
typedef struct {
    double ns[NL_CAUSES];
} nl_attribution;

static inline double nl_attribution_ns(const nl_attribution *attribution)
{
    return attribution->ns[NL_FOR_WORK] + attribution->ns[NL_FOR_WAITING] + attribution->ns[NL_FOR_TRANSFER];
}

static inline void nl_attribution_add(nl_attribution *sum, const nl_attribution *part, double factor)
{
    for (int cause = 0; cause < NL_CAUSES; cause++)
        sum->ns[cause] += factor * part->ns[cause];
}

/* Whether it can be told who waited for whom. */
bool nl_can_attribute_time(const nl_profile *profile);

/* For each node, without those below it. The work and all the waiting are exact, and the timeline only divides that
 * waiting, so they add up to the elapsed time. The caller frees them. NULL if out of memory. */
nl_attribution *nl_attribute_time(const nl_profile *profile);
