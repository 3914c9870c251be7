/* The stacks from which a thread's events begin. Unwinding at every begin would cost too much, so each stack is
 * remembered with the words that it depended on, and later only those are compared. */
#ifndef NL_RECORD_STACKS_SITES_H
#define NL_RECORD_STACKS_SITES_H

#include "record/handler.h"
#include "unwind/walk.h"

typedef struct nl_site {
    struct nl_site *next; /* in its bucket */
    uint64_t key;         /* of the event's node, were there no functions */
    const void *frame;
    uint64_t unloaded;
    nl_found node; /* an MPI call's lies under the functions that called it */
    bool is_mpi_call;
    uint32_t word_count;
    nl_stack_word words[]; /* from the innermost */
} nl_site;

enum { NL_SITE_BUCKETS = 1024 };

typedef struct nl_sites {
    const nl_site *of_level[NL_MAX_DEPTH + 1]; /* NULL where the stack is not known */
    nl_site *buckets[NL_SITE_BUCKETS];
    size_t bytes;
} nl_sites;

/* For an event that begins now, inside the top level. If no more can be remembered it is NULL, or for an MPI call
 * one without a node. */
const nl_site *nl_site_find(nl_handler *handler, nestlog_id id);

/* Whether the frame that this step left was there when the site's event began. `*next` starts as 0, and steps must come
 * from the innermost. A site that is NULL has no frames. Safe in a signal handler. */
bool nl_site_has_frame(const nl_site *site, const nl_step *step, uint32_t *next);

#endif
