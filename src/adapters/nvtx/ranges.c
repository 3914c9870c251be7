#include "adapters/nvtx/ranges.h"

#include <nestlog/adapter.h>
#include <time.h>

#include "adapters/shared/id_cache.h"
#include "adapters/shared/open_events.h"

static void name_range(nl_nvtx_name *name, const char *prefix, nvtxDomainHandle_t domain,
                       const nvtxEventAttributes_t *range)
{
    nestlog_init_without_mpi(); /* NVTX has no init of its own, and the program may never start MPI */
    name->length = 0;
    nl_nvtx_name_append(name, prefix);
    nl_nvtx_name_range(name, domain, range);
}

/* --- Push and pop: events --- */

static nestlog_id make_event(const void *name)
{
    return nestlog_event(name);
}

/* Each domain has a stack of its own in NVTX. */
int nl_nvtx_push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range)
{
    static nl_id_cache events;
    nl_nvtx_name name;
    name_range(&name, "", domain, range);
    int level = nl_open_count_with((uintptr_t)domain);
    nl_open_event(nl_cached_id(&events, name.text, name.length, make_event), (uintptr_t)domain);
    return level;
}

int nl_nvtx_pop(nvtxDomainHandle_t domain)
{
    return nl_close_event((uintptr_t)domain) ? nl_open_count_with((uintptr_t)domain) : -1;
}

/* --- Start and end: counters ---
 *
 * The id holds the counter and the starting time, so a range needs no memory and may end on any thread. The time wraps
 * after 325 days. */

enum { TIME_BITS = 48, NS_PER_TICK = 100 };
static const uint64_t time_mask = ((uint64_t)1 << TIME_BITS) - 1;

static uint64_t now_ticks(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec) / NS_PER_TICK;
}

static nestlog_metric make_counter(const void *path)
{
    return nestlog_counter(path, "ns");
}

nvtxRangeId_t nl_nvtx_start(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range)
{
    static nl_id_cache counters;
    nl_nvtx_name path;
    name_range(&path, "nvtx/", domain, range);
    uint64_t counter = (uint64_t)nl_cached_id(&counters, path.text, path.length, make_counter);
    return counter >> (64 - TIME_BITS) ? 0 : counter << TIME_BITS | (now_ticks() & time_mask);
}

void nl_nvtx_end(nvtxDomainHandle_t domain, nvtxRangeId_t id)
{
    (void)domain;
    if (id >> TIME_BITS)
        nestlog_add((nestlog_metric)(id >> TIME_BITS), (double)((now_ticks() - id) & time_mask) * NS_PER_TICK);
}
