/* The call sites from which one thread's events have begun. */
#pragma once

#include "recorder/callers/site.h"

enum { NL_SITE_BUCKETS = 1024 };

typedef struct nl_call_sites {
    const nl_call_site *of_level[NL_MAX_DEPTH + 1]; /* NULL where the stack is not known */
    nl_call_site *buckets[NL_SITE_BUCKETS];
    size_t bytes;
} nl_call_sites;

/* For an event that begins now, inside the top level. If no more can be remembered it is NULL, or for a leaf one
 * without a node. With the id 0, its node is that of the calling function. */
const nl_call_site *nl_call_site_find(nl_handler *handler, nestlog_id id);
