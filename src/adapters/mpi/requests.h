/* Traffic that is counted by a later call than the one that describes it: a receive's when it completes, and a
 * persistent request's at each start. A `request` is the program's own argument, in the form of its binding. */
#ifndef NL_ADAPTERS_MPI_REQUESTS_H
#define NL_ADAPTERS_MPI_REQUESTS_H

#include "adapters/mpi/request_table.h"

/* Says, before any other call here, whether several threads may be in MPI at once. */
void nl_requests_share(bool is_shared);

/* Without the memory for it, the request's traffic goes uncounted. */
static inline void nl_requests_remember(nl_binding binding, const void *request, bool is_persistent, nl_traffic traffic)
{
    MPI_Request handle = nl_request_at(binding, request, 0);
    nl_request *entry = nl_request_find(handle);
    if (entry || (entry = nl_request_add(handle))) {
        entry->is_persistent = is_persistent;
        entry->traffic = traffic;
    }
}

static inline void nl_requests_post(nl_binding binding, const void *request, nl_traffic receive)
{
    if (receive.arrival)
        nl_requests_remember(binding, request, false, receive);
}

void nl_requests_start(nl_binding binding, const void *requests, int count);
void nl_requests_forget(nl_binding binding, const void *request);

/* From now on a status may be that of a cancelled receive. */
void nl_requests_expect_cancelled(void);

enum { NL_FEW_REQUESTS = 64 };

typedef struct {
    MPI_Request handle;
    nl_arrival arrival; /* once it has been claimed, */
    nl_request *entry;  /* from here */
} nl_pending;

/* A wait or a test in progress. */
typedef struct {
    nl_binding binding;
    int count;            /* 0 if there is nothing to look for */
    const void *requests; /* the program's, which completion clears */
    nl_pending *pending;
    void *statuses;
    nl_pending few_pending[NL_FEW_REQUESTS];
    MPI_Status few_statuses[NL_FEW_REQUESTS];
} nl_completion;

/* Returns the statuses to give to MPI: the program's, unless it ignores them. */
void *nl_completion_begin(nl_completion *completion, nl_binding binding, int count, const void *requests,
                          void *statuses);

/* The first `finished` statuses are those of the requests at `indices`, or of the first requests if that is NULL. */
void nl_completion_end(nl_completion *completion, bool succeeded, int finished, const int *indices);

#endif
