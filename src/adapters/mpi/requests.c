/* MPI frees a handle inside the call that completes it, and may give it to another thread at once. So when threads
 * share MPI, a wait or a test claims its receives first, and gives back those that did not finish. Otherwise it looks
 * up only the requests that did. */
#include "adapters/mpi/requests.h"

#include <stdlib.h>

static bool threads_share_mpi;
static _Atomic bool has_cancelled;

void nl_requests_share(bool is_shared)
{
    threads_share_mpi = is_shared;
}

void nl_requests_expect_cancelled(void)
{
    has_cancelled = true;
}

void nl_requests_start(nl_binding binding, const void *requests, int count)
{
    for (int i = 0; i < count; i++) {
        const nl_request *entry = nl_request_find(nl_request_at(binding, requests, i));
        if (entry)
            nl_count(entry->traffic);
    }
}

void nl_requests_forget(nl_binding binding, const void *request)
{
    nl_request *entry = request ? nl_request_find(nl_request_at(binding, request, 0)) : NULL;
    if (entry)
        entry->traffic = nl_no_traffic();
}

/* Finds out what the request is, and clears its entry unless the handle outlives completion. */
static inline void claim(nl_pending *pending)
{
    nl_request *entry = pending->entry = nl_request_find(pending->handle);
    pending->arrival = entry ? entry->traffic.arrival : NL_NOTHING;
    if (pending->arrival && !entry->is_persistent)
        entry->traffic.arrival = NL_NOTHING;
}

void *nl_completion_begin(nl_completion *completion, nl_binding binding, int count, const void *requests,
                          void *statuses)
{
    completion->count = 0;
    if (count <= 0 || !requests)
        return statuses;
    nl_pending *pending = completion->few_pending;
    MPI_Status *spare = completion->few_statuses;
    if (count > NL_FEW_REQUESTS) {
        if (!(pending = malloc((size_t)count * (sizeof *pending + sizeof *spare))))
            return statuses;
        spare = (MPI_Status *)(pending + count);
    }
    for (int i = 0; i < count; i++) {
        pending[i].handle = nl_request_at(binding, requests, i);
        if (threads_share_mpi)
            claim(&pending[i]);
    }
    completion->binding = binding;
    completion->count = count;
    completion->requests = requests;
    completion->pending = pending;
    return completion->statuses = nl_is_ignored(binding, statuses) ? spare : statuses;
}

/* Most programs never cancel, and are spared the question. For a file, Open MPI leaves the answer unset. */
static inline MPI_Count bytes_received(nl_arrival arrival, const MPI_Status *status)
{
    int is_cancelled = 0;
    if (has_cancelled && arrival == NL_MESSAGE)
        PMPI_Test_cancelled(status, &is_cancelled);
    return is_cancelled ? 0 : nl_status_bytes(status);
}

/* Makes the table agree with the program's handles. A call that fails may still have freed some. */
static void settle(const nl_completion *completion)
{
    for (int i = 0; i < completion->count; i++) {
        nl_pending *pending = &completion->pending[i];
        bool is_freed = nl_request_at(completion->binding, completion->requests, i) == MPI_REQUEST_NULL;
        if (threads_share_mpi && !is_freed && pending->arrival)
            pending->entry->traffic.arrival = pending->arrival;
        else if (!threads_share_mpi && is_freed)
            claim(pending);
    }
}

void nl_completion_end(nl_completion *completion, bool succeeded, int finished, const int *indices)
{
    if (!completion->count)
        return;
    MPI_Count bytes = 0;
    for (int i = 0; i < finished; i++) {
        int index = indices ? indices[i] - nl_first_index(completion->binding) : i;
        if (index < 0 || index >= completion->count)
            continue; /* MPI_UNDEFINED: no request was active */
        nl_pending *pending = &completion->pending[index];
        if (!threads_share_mpi)
            claim(pending);
        MPI_Status copy;
        if (pending->arrival)
            bytes +=
                bytes_received(pending->arrival, nl_status_at(completion->binding, completion->statuses, i, &copy));
    }
    nl_count((nl_traffic){.received = bytes});
    if (threads_share_mpi || !succeeded)
        settle(completion);
    if (completion->pending != completion->few_pending)
        free(completion->pending);
}
