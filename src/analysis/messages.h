/* Totals of the messages. */
#pragma once

#include "profile/profile.h"

/* Sums over ranks. */
typedef struct {
    double messages, bytes;
} nl_volume;

nl_volume nl_flows_volume(const nl_flows *flows);

/* The fractions of what the kept ranks sent that stayed on their own hosts. NaN if that is not known. */
nl_volume nl_share_within_hosts(const nl_profile *profile);
