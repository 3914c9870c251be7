#include "sampling/heap.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "base/guest.h"
#include "base/launch.h"
#include "base/own_stack.h"
#include "recorder/callers/site_search.h"
#include "recorder/callers/trace.h"
#include "recorder/signal_context.h"
#include "recorder/thread.h"
#include "sampling/first_work.h"
#include "sampling/sample_table.h"
#include "sampling/unwind/cfi.h"
#include "sampling/whereabouts.h"

enum { BUCKETS = 4096, MOST_IN_BUCKET = 256, SITES_BYTES = 4 << 20, LARGE_HEAP_BYTES = 64 << 20 };

_Thread_local nl_countdown nl_heap_countdown;

/* The call sites of all threads, each with its holder as its node. Under NL_HEAP_LOCK. When it is full it starts anew.
 */
static struct {
    nl_call_site *buckets[BUCKETS];
    size_t used;
    _Alignas(nl_call_site) char bytes[SITES_BYTES];
} sites;

/* For a site that is new, under the process's lock. */
static nl_trace trace;
static nl_stack_sample stack_sample;
static char *own_stack;

static _Atomic bool finds_callers;

bool nl_heap_start(bool wants_callers)
{
    finds_callers = wants_callers && !nl_is_under_valgrind() && !nl_cfi_start();
    nl_lock();
    nl_libraries_refresh();
    own_stack = own_stack ? own_stack : nl_map_stack();
    if (nl_process.is_forked) /* another thread may have been changing them */
        memset(sites.buckets, 0, sizeof sites.buckets);
    bool has_started = own_stack && nl_live_blocks_start();
    if (has_started)
        nl_process.has_heap_samples = true;
    nl_unlock();
    return has_started;
}

typedef struct {
    nl_whereabouts place;
    nl_live_frame frame; /* its record is NULL if the callers do not matter */
    nl_recorded_holder *holder;
} allocation;

static nl_call_site **bucket_of(const allocation *made)
{
    return nl_site_bucket(sites.buckets, BUCKETS, made->place.anchor, made->frame.record);
}

/* Searching a longer chain would be slower than unwinding. */
static void remember_site(const allocation *made)
{
    size_t bytes = nl_trace_site_bytes(&trace);
    if (sites.used + bytes > SITES_BYTES) {
        memset(sites.buckets, 0, sizeof sites.buckets);
        sites.used = 0;
    }
    nl_call_site *site = (nl_call_site *)(sites.bytes + sites.used);
    sites.used += bytes;
    nl_trace_make_site(site, &trace, made->place.anchor, made->frame.record);
    site->node.entry = made->holder;
    site->next = *bucket_of(made);
    *bucket_of(made) = site;
    for (int position = 1; site->next; site = site->next)
        if (++position == MOST_IN_BUCKET)
            site->next->next = NULL;
}

static uint32_t event_of(uint64_t anchor)
{
    uint32_t flags = (uint32_t)(anchor >> 32), thread = flags % NL_NO_HANDLER, node = (uint32_t)anchor;
    if (flags & NL_OUTSIDE_EVENTS)
        return node;
    return thread < NL_MAX_FOREIGN_THREADS ? nl_foreign_node(thread, node) : 0;
}

/* It does not ask the loader for news, whose lock an allocating thread may hold. Each load tells us by itself. */
static void add_site(void *context)
{
    allocation *made = context;
    trace.word_count = trace.frame_count = trace.mixed.python.count = 0;
    trace.is_whole = true;
    if (made->frame.record) {
        nl_safe_read_prepare();
        nl_trace_unwind(&trace, made->frame, made->place.event);
    }
    stack_sample = (nl_stack_sample){.anchor = made->place.anchor,
                                     .generation = nl_process.shared.generation,
                                     .frame_count = (uint16_t)trace.frame_count,
                                     .is_whole = trace.is_whole};
    memcpy(stack_sample.frames, trace.frames, trace.frame_count * sizeof *trace.frames);
    made->holder = nl_holder_of(nl_sample_table_find(&stack_sample), event_of(made->place.anchor));
    if (nl_heap_enter()) {
        remember_site(made);
        nl_heap_leave();
    }
}

/* The caller may hold any lock of the program's or the loader's, for which the holder of ours may be waiting. That is
 * likely in a fork, for which libraries take their locks. */
static bool take_process_lock(void)
{
    enum { MOST_MS = 1000 };
    for (int ms = 0; ms < MOST_MS && !nl_process.is_forking; ms++)
        if (nl_lock_take_within(NL_PROCESS_LOCK, 1))
            return true;
    return false;
}

static void find_new_holder(allocation *made)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    nl_own_work++;
    if (take_process_lock()) {
        nl_call_on_stack(own_stack + NL_STACK_BYTES, add_site, made);
        nl_unlock();
    }
    nl_own_work--;
    pthread_setcancelstate(cancel_state, NULL);
}

/* Returns with the heap's lock, unless it is NULL. A new site takes memory, which a signal handler that has only asked
 * for a mapping must not. */
static nl_recorded_holder *enter_with_holder(nl_live_frame frame, bool is_mapping)
{
    if (nl_own_work || nl_lock_is_held(NL_PROCESS_LOCK) || !nl_heap_enter())
        return NULL;
    allocation made = {.place = nl_whereabouts_of(nl_this_handler, 0), .holder = nl_unknown_holder()};
    if (finds_callers && !(made.place.event && made.place.event->is_leaf))
        made.frame = frame;
    const nl_call_site *site = nl_site_search(bucket_of(&made), made.place.anchor, made.frame.record);
    if (site)
        return site->node.entry;
    nl_heap_leave();
    if (!is_mapping || !nl_may_be_in_signal_handler())
        find_new_holder(&made);
    return nl_heap_enter() ? made.holder : NULL;
}

/* While nothing is sampled, it still keeps the thread on the fast path. */
static uint64_t weigh(size_t bytes)
{
    nl_countdown *countdown = &nl_heap_countdown;
    if (!countdown->period)
        countdown->random = nl_system_ns() * (uintptr_t)countdown;
    return nl_countdown_weigh(countdown, bytes, NL_MAX(nl_heap_period(), NL_FIRST_HEAP_PERIOD));
}

__attribute__((noinline)) void nl_heap_sample_block(const void *block, size_t bytes, const void *hooks_caller)
{
    nl_heap_sample sample = {.weight = block ? weigh(bytes) : 0};
    if (!sample.weight)
        return;
    int their_errno = errno;
    if ((sample.holder = enter_with_holder(NL_OWN_FRAME(), false))) {
        nl_live_blocks_add(block, sample);
        nl_heap_leave();
        if (nl_awaits_first_work() && nl_holders_peak_bytes() >= LARGE_HEAP_BYTES)
            nl_note_large_heap(hooks_caller);
    }
    errno = their_errno;
}

__attribute__((noinline)) void nl_heap_sample_mapping(const void *start, size_t bytes)
{
    int their_errno = errno;
    nl_recorded_holder *holder = enter_with_holder(NL_OWN_FRAME(), true);
    if (holder) {
        nl_live_blocks_add_mapping(start, bytes, holder);
        nl_heap_leave();
    }
    errno = their_errno;
}
