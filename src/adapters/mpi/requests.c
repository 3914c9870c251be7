/* A wait or a test looks up only the requests that it has completed, so its cost hardly grows with the number passed.
 *
 * Under MPI_THREAD_MULTIPLE there is a race. MPI frees a handle inside the wait, and may give it to another thread's
 * new request before our wrapper has looked it up. A logical clock tells the two apart: each wait or test advances it
 * as it begins, and each request is stamped with it. A wait's own request is the one that was stamped before the wait
 * began. If a new request has taken the entry meanwhile, the old one is found in that entry's list of orphans. */
#include "adapters/mpi/requests.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { IS_PERSISTENT = 2 * NL_MAX_FILE_ROWS, ARRIVAL_MASK = IS_PERSISTENT - 1, TIME_SHIFT = 12 };
_Static_assert(IS_PERSISTENT < 1 << TIME_SHIFT, "a stamp has the time above the rest");

static _Atomic uint64_t logical_clock;
static _Atomic bool has_cancelled;
static pthread_mutex_t orphans_lock = PTHREAD_MUTEX_INITIALIZER;

void nl_requests_expect_cancelled(void)
{
    has_cancelled = true;
}

static uint64_t stamp_of(const nl_request *entry)
{
    return atomic_load_explicit(&entry->stamp, memory_order_acquire);
}

/* The count goes up first, so that a wait which finds the stamp cleared knows to search the orphans. */
static void make_orphan(nl_request *entry)
{
    pthread_mutex_lock(&orphans_lock);
    entry->orphan_count++;
    uint64_t stamp = atomic_exchange(&entry->stamp, 0);
    nl_orphan *orphan = stamp ? malloc(sizeof *orphan) : NULL;
    if (orphan) {
        *orphan = (nl_orphan){.stamp = stamp, .ended = logical_clock, .next = entry->orphans};
        entry->orphans = orphan;
    } else {
        entry->orphan_count--;
    }
    pthread_mutex_unlock(&orphans_lock);
}

static uint64_t take_orphan(nl_request *entry, uint64_t began)
{
    pthread_mutex_lock(&orphans_lock);
    nl_orphan **link = &entry->orphans;
    while (*link && !((*link)->stamp >> TIME_SHIFT < began && began <= (*link)->ended))
        link = &(*link)->next;
    nl_orphan *found = *link;
    uint64_t stamp = found ? found->stamp : 0;
    if (found) {
        *link = found->next;
        entry->orphan_count--;
        free(found);
    }
    pthread_mutex_unlock(&orphans_lock);
    return stamp;
}

void nl_requests_track(MPI_Request handle, nl_arrival arrival, const nl_traffic *at_each_start)
{
    nl_request *entry = nl_request_find(handle);
    if (entry && nl_threads_share_mpi && stamp_of(entry))
        make_orphan(entry);
    if ((!arrival && !at_each_start) || (!entry && !(entry = nl_request_add(handle))))
        return;
    if (at_each_start)
        entry->traffic = *at_each_start;
    uint64_t stamp = logical_clock << TIME_SHIFT | (at_each_start ? IS_PERSISTENT : 0) | arrival;
    atomic_store_explicit(&entry->stamp, stamp, memory_order_release);
}

/* An old ticket may still be there: we missed the end of its request, or MPI completed that at once. MPI may use one
 * handle for all requests that complete at once. */
static void set_ticket(nl_request *entry, int which, nl_ticket ticket)
{
    nl_ticket old =
        nl_threads_share_mpi ? atomic_exchange(&entry->tickets[which], ticket) : nl_atomic_load(&entry->tickets[which]);
    if (!nl_threads_share_mpi)
        nl_atomic_store(&entry->tickets[which], ticket);
    if (old)
        nl_pending_remove(old);
}

static inline void unlist(nl_request *entry)
{
    for (int i = 0; nl_pending_list && i < 2; i++)
        if (nl_atomic_load(&entry->tickets[i]))
            set_ticket(entry, i, 0);
}

void nl_requests_list(MPI_Request handle, nl_ticket first, nl_ticket second)
{
    nl_request *entry = nl_request_find(handle);
    if (!entry && !(entry = nl_request_add(handle)))
        return; /* they stay listed, as if never awaited */
    set_ticket(entry, 0, first);
    if (second)
        set_ticket(entry, 1, second);
}

void nl_requests_persist(nl_binding binding, const void *request, nl_traffic traffic, nl_operation operation)
{
    MPI_Request handle = nl_request_at(binding, request, 0);
    nl_requests_track(handle, traffic.arrival, &traffic);
    nl_request *entry = nl_request_find(handle);
    if (entry)
        entry->operation = nl_pending_describe(operation);
}

void nl_requests_start(nl_binding binding, const void *requests, int count)
{
    for (int i = 0; i < count; i++) {
        nl_request *entry = nl_request_find(nl_request_at(binding, requests, i));
        if (!entry || !(stamp_of(entry) & IS_PERSISTENT))
            continue;
        nl_count(entry->traffic);
        if (nl_pending_list)
            set_ticket(entry, 0, nl_pending_add_described(&entry->operation));
    }
}

void nl_requests_forget(nl_binding binding, const void *request)
{
    nl_request *entry = request ? nl_request_find(nl_request_at(binding, request, 0)) : NULL;
    if (!entry)
        return;
    if (nl_atomic_load(&entry->tickets[0]))
        nl_pending_lose_track();
    unlist(entry);
    atomic_store_explicit(&entry->stamp, 0, memory_order_release);
}

/* What the finished request was waiting for. It is forgotten, unless its handle outlives completion. */
static inline nl_arrival take(MPI_Request handle, uint64_t began)
{
    nl_request *entry = nl_request_find(handle);
    if (!entry)
        return NL_NOTHING;
    unlist(entry);
    uint64_t stamp = entry->stamp;
    if (!nl_threads_share_mpi) {
        atomic_store_explicit(&entry->stamp, stamp & IS_PERSISTENT ? stamp : 0, memory_order_relaxed);
        return stamp & ARRIVAL_MASK;
    }
    bool is_ours = stamp && stamp >> TIME_SHIFT < began;
    if (is_ours && (stamp & IS_PERSISTENT || atomic_compare_exchange_strong(&entry->stamp, &stamp, 0)))
        return stamp & ARRIVAL_MASK;
    return entry->orphan_count ? take_orphan(entry, began) & ARRIVAL_MASK : NL_NOTHING;
}

void *nl_completion_begin(nl_completion *completion, nl_binding binding, int count, const void *requests,
                          int status_count, void *statuses)
{
    completion->count = 0;
    if (count <= 0 || !requests)
        return statuses;
    bool is_ignored = nl_is_ignored(binding, statuses);
    nl_any_status *spare = completion->few_statuses;
    MPI_Request *handles = completion->few_handles;
    completion->allocated = NULL;
    if (count > NL_FEW_REQUESTS) {
        size_t spare_count = is_ignored ? (size_t)status_count : 0;
        if (!(spare = completion->allocated = malloc(spare_count * sizeof *spare + (size_t)count * sizeof *handles)))
            return statuses;
        handles = (MPI_Request *)(spare + spare_count);
    }
    if (binding == NL_C && count > NL_FEW_REQUESTS)
        memcpy(handles, requests, (size_t)count * sizeof *handles);
    else
        for (int i = 0; i < count; i++)
            handles[i] = nl_request_at(binding, requests, i);
    completion->binding = binding;
    completion->count = count;
    completion->requests = requests;
    completion->handles = handles;
    completion->awaits = false;
    completion->began = nl_threads_share_mpi ? ++logical_clock : 0;
    return completion->statuses = is_ignored ? spare : statuses;
}

static void mark_awaited(const nl_completion *completion, bool is_awaited)
{
    for (int i = 0; i < completion->count; i++) {
        const nl_request *entry = nl_request_find(completion->handles[i]);
        for (int which = 0; entry && which < 2; which++)
            nl_pending_await(nl_atomic_load(&entry->tickets[which]), is_awaited);
    }
}

/* With more requests than the list holds, marking them would cost much and tell little. */
void nl_completion_await(nl_completion *completion)
{
    if ((completion->awaits = nl_pending_list && completion->count && completion->count <= NL_MAX_PENDING))
        mark_awaited(completion, true);
}

/* Most programs never cancel, and are spared the question. */
static inline MPI_Count bytes_received(const MPI_Status *status)
{
    int is_cancelled = 0;
    if (has_cancelled)
        nl_pmpi.Test_cancelled(status, &is_cancelled);
    return is_cancelled ? 0 : nl_status_bytes(status);
}

/* A call that fails may still have freed some. */
static void forget_freed(const nl_completion *completion)
{
    for (int i = 0; i < completion->count; i++)
        if (nl_request_at(completion->binding, completion->requests, i) == MPI_REQUEST_NULL)
            take(completion->handles[i], completion->began);
}

void nl_completion_end(nl_completion *completion, bool succeeded, int finished, const void *indices)
{
    if (!completion->count)
        return;
    MPI_Count bytes = 0;
    for (int i = 0; i < finished; i++) {
        int index = indices ? nl_index_at(completion->binding, indices, i) : i;
        if (index < 0 || index >= completion->count)
            continue; /* MPI_UNDEFINED: no request was active */
        nl_arrival arrival = take(completion->handles[index], completion->began);
        MPI_Status copy;
        const MPI_Status *status = arrival ? nl_status_at(completion->binding, completion->statuses, i, &copy) : NULL;
        if (arrival == NL_MESSAGE)
            bytes += bytes_received(status);
        else if (arrival)
            nestlog_private_end_file_call(0, arrival - NL_FILE_DATA, NL_FILE_READ, (uint64_t)nl_status_bytes(status));
    }
    nl_count((nl_traffic){.received = bytes});
    if (completion->awaits && finished != completion->count)
        mark_awaited(completion, false);
    if (!succeeded)
        forget_freed(completion);
    if (completion->allocated)
        free(completion->allocated);
}
