/* Where the ranks ran whose rows are kept. A job may have thousands of hosts, and the metadata is searched in turn. */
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
