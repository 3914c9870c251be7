/* Traffic that is counted by a later call than the one that describes it: a receive's when it completes, and a
 * persistent request's at each start. A `request` is the program's own argument, in the form of its binding. */
#ifndef NL_ADAPTERS_MPI_REQUESTS_H
#define NL_ADAPTERS_MPI_REQUESTS_H

#include "adapters/mpi/traffic.h"

/* Says, before any other call here, whether several threads may be in MPI at once. */
void nl_requests_share(bool is_shared);

void nl_requests_watch(MPI_Request receive);

static inline void nl_requests_post(nl_binding binding, const void *request, nl_traffic traffic)
{
    nl_count(traffic);
    if (traffic.awaits_status)
        nl_requests_watch(nl_request_at(binding, request, 0));
}

void nl_requests_keep(nl_binding binding, const void *request, nl_traffic traffic);
void nl_requests_start(nl_binding binding, const void *requests, int count);
void nl_requests_forget(nl_binding binding, const void *request);

/* From now on a status may be that of a cancelled receive. */
void nl_requests_expect_cancelled(void);

enum { NL_FEW_REQUESTS = 64 };

typedef struct {
    MPI_Request handle;
    enum { NL_NO_RECEIVE, NL_RECEIVE, NL_PERSISTENT_RECEIVE } sort; /* once it has been looked up */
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

/* Returns the statuses to give to MPI: the program's, unless it ignores them and they are needed. */
void *nl_completion_begin(nl_completion *completion, nl_binding binding, int count, const void *requests,
                          void *statuses);

/* The first `finished` statuses are those of the requests at `indices`, or of the first requests if that is NULL. */
void nl_completion_end(nl_completion *completion, bool succeeded, int finished, const int *indices);

#endif
