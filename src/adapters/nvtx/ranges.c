#include "adapters/nvtx/ranges.h"

#include <nestlog/adapter.h>
#include <pthread.h>
#include <time.h>

/* NVTX has no init of its own, and the program may never start MPI. */
static void start_without_mpi(void)
{
    nestlog_init_without_mpi();
}

static void name_range(nl_nvtx_name *name, const char *prefix, nvtxDomainHandle_t domain,
                       const nvtxEventAttributes_t *range)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_without_mpi);
    name->length = 0;
    nl_nvtx_name_append(name, prefix);
    nl_nvtx_name_range(name, domain, range);
}

/* --- Push and pop: events --- */

enum { MOST_OPEN = 1024 }; /* nestlog's own limit */

typedef struct {
    nvtxDomainHandle_t domain;
    nestlog_id id;
    int level;
} open_range;

static _Thread_local struct {
    open_range ranges[MOST_OPEN];
    int count; /* may pass MOST_OPEN; the ranges beyond are taken to end in order */
} stack;

static int innermost_of(nvtxDomainHandle_t domain)
{
    int position = stack.count - 1;
    while (position >= 0 && stack.ranges[position].domain != domain)
        position--;
    return position;
}

int nl_nvtx_push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range)
{
    nl_nvtx_name name;
    name_range(&name, "", domain, range);
    nestlog_id id = nl_nvtx_event(&name);
    int level = stack.count;
    if (stack.count < MOST_OPEN) {
        int outer = innermost_of(domain);
        level = outer < 0 ? 0 : stack.ranges[outer].level + 1;
        stack.ranges[stack.count] = (open_range){domain, id, level};
    }
    stack.count++;
    nestlog_begin(id);
    return level;
}

/* Each domain has its own stack in NVTX, so ranges of other domains may be open inside the one that ends. They are
 * ended with it and begun again outside it, which keeps the time of every name right. */
int nl_nvtx_pop(nvtxDomainHandle_t domain)
{
    if (stack.count > MOST_OPEN) {
        nestlog_end(stack.ranges[MOST_OPEN - 1].id); /* past its limit, nestlog only counts ends */
        return --stack.count;
    }
    int position = innermost_of(domain);
    if (position < 0)
        return -1;
    int level = stack.ranges[position].level;
    for (int i = stack.count - 1; i >= position; i--)
        nestlog_end(stack.ranges[i].id);
    stack.count--;
    for (int i = position; i < stack.count; i++) {
        stack.ranges[i] = stack.ranges[i + 1];
        nestlog_begin(stack.ranges[i].id);
    }
    return level;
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

nvtxRangeId_t nl_nvtx_start(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range)
{
    nl_nvtx_name path;
    name_range(&path, "nvtx/", domain, range);
    uint64_t counter = (uint64_t)nestlog_counter(path.text, "ns");
    return counter >> (64 - TIME_BITS) ? 0 : counter << TIME_BITS | (now_ticks() & time_mask);
}

void nl_nvtx_end(nvtxDomainHandle_t domain, nvtxRangeId_t id)
{
    (void)domain;
    if (id >> TIME_BITS)
        nestlog_add((nestlog_metric)(id >> TIME_BITS), (double)((now_ticks() - id) & time_mask) * NS_PER_TICK);
}
