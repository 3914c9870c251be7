/* The elapsed time of a run, shared out among the paths that are to blame for it. A path is charged with its own work,
 * with the waiting that it caused, and with the transfer in it. So a call in which ranks merely wait is not. */
#ifndef NL_ANALYSIS_CHARGES_H
#define NL_ANALYSIS_CHARGES_H

#include "profile/profile.h"

typedef enum { NL_FOR_WORK, NL_FOR_WAITING, NL_FOR_TRANSFER, NL_CAUSES } nl_cause;

/* Of the main threads, as means over ranks. */
typedef struct {
    double ns[NL_CAUSES];
} nl_charge;

static inline double nl_charge_ns(const nl_charge *charge)
{
    return charge->ns[NL_FOR_WORK] + charge->ns[NL_FOR_WAITING] + charge->ns[NL_FOR_TRANSFER];
}

static inline void nl_charge_add(nl_charge *sum, const nl_charge *part, double factor)
{
    for (int cause = 0; cause < NL_CAUSES; cause++)
        sum->ns[cause] += factor * part->ns[cause];
}

/* Whether it can be told who waited for whom. */
bool nl_profile_can_be_charged(const nl_profile *profile);

/* For each node, without those below it. The work and all the waiting are exact, and the timeline only divides that
 * waiting, so they add up to the elapsed time. The caller frees them. NULL if out of memory. */
nl_charge *nl_charges(const nl_profile *profile);

#endif
