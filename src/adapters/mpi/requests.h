/* Traffic that is counted by a later call than the one that describes it: a receive's when it completes, and a
 * persistent request's at each start. A `request` is the program's own argument, in the form of its binding. */
#pragma once

#include "adapters/mpi/request_table.h"

/* Without the memory for it, the request's traffic goes uncounted. */
void nl_requests_track(MPI_Request handle, nl_arrival arrival, const nl_traffic *at_each_start);

/* With a spool, for a request that has just begun. */
void nl_requests_list(MPI_Request handle, nl_ticket first, nl_ticket second);
#define NL_LIST_REQUEST(binding, request, first, second)                                                  \
    (nl_pending_list ? nl_requests_list(nl_request_at(binding, request, 0), nl_pending_add(first, false), \
                                        nl_pending_add(second, false))                                    \
                     : (void)0)

/* For every new request that is not persistent. It counts now what does not wait for a status. */
__attribute__((always_inline)) static inline void nl_requests_post(nl_binding binding, const void *request,
                                                                   nl_traffic traffic)
{
    nl_count(traffic);
    if (traffic.arrival || nl_threads_share_mpi)
        nl_requests_track(nl_request_at(binding, request, 0), traffic.arrival, NULL);
}

void nl_requests_persist(nl_binding binding, const void *request, nl_traffic traffic, nl_operation operation);

void nl_requests_start(nl_binding binding, const void *requests, int count);
void nl_requests_forget(nl_binding binding, const void *request);

/* From now on a status may be that of a cancelled receive. */
void nl_requests_expect_cancelled(void);

enum { NL_FEW_REQUESTS = 64 };

/* A wait or a test in progress. */
typedef struct {
    nl_binding binding;
    int count;            /* 0 if there is nothing to look for */
    const void *requests; /* the program's, which completion clears */
    MPI_Request *handles; /* as they were before */
    void *statuses, *allocated;
    uint64_t began;
    bool awaits; /* its requests are listed as awaited */
    MPI_Request few_handles[NL_FEW_REQUESTS];
    nl_any_status few_statuses[NL_FEW_REQUESTS];
} nl_completion;

/* Returns the statuses to give to MPI: the program's, unless it ignores them. */
void *nl_completion_begin(nl_completion *completion, nl_binding binding, int count, const void *requests,
                          int status_count, void *statuses);

/* For a wait, which may never return. */
void nl_completion_await(nl_completion *completion);

/* The first `finished` statuses are those of the requests at `indices`, or of the first requests if that is NULL. */
void nl_completion_end(nl_completion *completion, bool succeeded, int finished, const void *indices);
