/* Where ranks ran. A job may have thousands of hosts, and the metadata is searched in turn. */
#pragma once

#include "profile/profile.h"

typedef struct {
    int32_t rank;
    const char *name; /* in the profile; empty if it is not known */
} nl_host;

typedef NL_ARRAY(nl_host) nl_hosts;

/* One for each rank that has rows, in order. */
nl_hosts nl_hosts_of_kept_ranks(const nl_profile *profile);
const char *nl_host_of(const nl_hosts *hosts, int32_t rank);

/* What a rank may run on. */
typedef struct {
    const char *set;            /* of processors; NULL if it is not known, and then the next two are 0 */
    uint32_t processors, ranks; /* in that set; and those of its host that have the same, itself among them */
    uint32_t threads;           /* that it was seen or told to have; at least 1 */
} nl_placement;

nl_placement nl_rank_placement(const nl_profile *profile, int32_t rank);
