/* One open-addressed table for the process, since any thread may complete a request.
 *
 * MPI frees a handle inside the call that completes it, and may give it to another thread at once. So when threads
 * share MPI, a wait or a test takes its receives out of the table first, and puts back those that did not finish.
 * Otherwise it looks up only the requests that did. */
#include "adapters/mpi/requests.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    MPI_Request handle;
    bool is_used, is_persistent;
    nl_traffic traffic;
} entry;

enum { FIRST_SLOTS = 64 };

static entry first_slots[FIRST_SLOTS];

static struct {
    entry *slots;
    size_t mask, count;
    bool is_shared;
    pthread_mutex_t lock;
} table = {first_slots, FIRST_SLOTS - 1, .lock = PTHREAD_MUTEX_INITIALIZER};

void nl_requests_share(bool is_shared)
{
    table.is_shared = is_shared;
}

static inline void lock(void)
{
    if (table.is_shared)
        pthread_mutex_lock(&table.lock);
}

static inline void unlock(void)
{
    if (table.is_shared)
        pthread_mutex_unlock(&table.lock);
}

/* --- The table. These need the lock. --- */

static inline size_t home_of(MPI_Request handle)
{
    return (size_t)((uint64_t)(uintptr_t)handle * 0x9E3779B97F4A7C15u >> 32) & table.mask;
}

/* The handle's entry, or else the free slot for it. */
static inline entry *seek(MPI_Request handle)
{
    size_t slot = home_of(handle);
    while (table.slots[slot].is_used && table.slots[slot].handle != handle)
        slot = (slot + 1) & table.mask;
    return &table.slots[slot];
}

/* Moves later entries back over the gap, so that no search stops short of them. */
static inline void take_out(entry *gone)
{
    size_t gap = (size_t)(gone - table.slots);
    for (size_t slot = (gap + 1) & table.mask; table.slots[slot].is_used; slot = (slot + 1) & table.mask) {
        if (((slot - home_of(table.slots[slot].handle)) & table.mask) >= ((slot - gap) & table.mask)) {
            table.slots[gap] = table.slots[slot];
            gap = slot;
        }
    }
    table.slots[gap].is_used = false;
    table.count--;
}

__attribute__((noinline)) static bool grow(void)
{
    size_t old_size = table.mask + 1;
    entry *old = table.slots, *larger = calloc(2 * old_size, sizeof *larger);
    if (!larger)
        return false;
    table.slots = larger;
    table.mask = 2 * old_size - 1;
    for (size_t slot = 0; slot < old_size; slot++)
        if (old[slot].is_used)
            *seek(old[slot].handle) = old[slot];
    if (old != first_slots)
        free(old);
    return true;
}

/* --- Requests --- */

/* Without the memory for it, the request's traffic goes uncounted. */
static inline void remember(MPI_Request handle, bool is_persistent, nl_traffic traffic)
{
    lock();
    if (2 * table.count <= table.mask || grow()) {
        entry *slot = seek(handle);
        table.count += !slot->is_used;
        *slot = (entry){handle, true, is_persistent, traffic};
    }
    unlock();
}

void nl_requests_watch(MPI_Request receive)
{
    remember(receive, false, (nl_traffic){.awaits_status = true});
}

void nl_requests_keep(nl_binding binding, const void *request, nl_traffic traffic)
{
    remember(nl_request_at(binding, request, 0), true, traffic);
}

void nl_requests_start(nl_binding binding, const void *requests, int count)
{
    for (int i = 0; i < count; i++) {
        MPI_Request handle = nl_request_at(binding, requests, i);
        lock();
        const entry *found = seek(handle);
        nl_traffic traffic = found->is_used ? found->traffic : nl_no_traffic();
        unlock();
        nl_count(traffic);
    }
}

void nl_requests_forget(nl_binding binding, const void *request)
{
    if (!request)
        return; /* MPI will object */
    MPI_Request handle = nl_request_at(binding, request, 0);
    lock();
    entry *found = seek(handle);
    if (found->is_used)
        take_out(found);
    unlock();
}

/* --- Completion --- */

static _Atomic bool has_cancelled;

void nl_requests_expect_cancelled(void)
{
    has_cancelled = true;
}

/* Most programs never cancel, and are spared the question. */
static inline MPI_Count bytes_unless_cancelled(const MPI_Status *status)
{
    int is_cancelled = 0;
    if (has_cancelled)
        PMPI_Test_cancelled(status, &is_cancelled);
    return is_cancelled ? 0 : nl_status_bytes(status);
}

/* Finds out what the request is, and takes it out unless its handle outlives completion. */
static inline void claim(nl_pending *pending)
{
    entry *found = seek(pending->handle);
    bool is_receive = found->is_used && found->traffic.awaits_status;
    pending->sort = !is_receive ? NL_NO_RECEIVE : found->is_persistent ? NL_PERSISTENT_RECEIVE : NL_RECEIVE;
    if (pending->sort == NL_RECEIVE)
        take_out(found);
}

void *nl_completion_begin(nl_completion *completion, nl_binding binding, int count, const void *requests,
                          void *statuses)
{
    completion->count = 0;
    if (count <= 0 || !requests || (!table.is_shared && !table.count))
        return statuses;
    nl_pending *pending = completion->few_pending;
    MPI_Status *spare = completion->few_statuses;
    if (count > NL_FEW_REQUESTS) {
        if (!(pending = malloc((size_t)count * (sizeof *pending + sizeof *spare))))
            return statuses;
        spare = (MPI_Status *)(pending + count);
    }
    for (int i = 0; i < count; i++)
        pending[i].handle = nl_request_at(binding, requests, i);
    if (table.is_shared) {
        lock();
        for (int i = 0; i < count; i++)
            claim(&pending[i]);
        unlock();
    }
    completion->binding = binding;
    completion->count = count;
    completion->requests = requests;
    completion->pending = pending;
    return completion->statuses = nl_is_ignored(binding, statuses) ? spare : statuses;
}

/* Makes the table agree with the program's handles. A call that fails may still have freed some. */
__attribute__((noinline)) static void settle(const nl_completion *completion)
{
    for (int i = 0; i < completion->count; i++) {
        nl_pending *pending = &completion->pending[i];
        bool is_freed = nl_request_at(completion->binding, completion->requests, i) == MPI_REQUEST_NULL;
        if (table.is_shared && !is_freed && pending->sort == NL_RECEIVE)
            nl_requests_watch(pending->handle);
        else if (!table.is_shared && is_freed)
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
        if (!table.is_shared)
            claim(&completion->pending[index]);
        MPI_Status converted;
        if (completion->pending[index].sort != NL_NO_RECEIVE)
            bytes += bytes_unless_cancelled(nl_status_at(completion->binding, completion->statuses, i, &converted));
    }
    nl_count((nl_traffic){.received = bytes});
    if (table.is_shared || !succeeded)
        settle(completion);
    if (completion->pending != completion->few_pending)
        free(completion->pending);
}
