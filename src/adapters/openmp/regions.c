#include "adapters/openmp/regions.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/private_api.h"
#include "rawdata/jobs.h"

typedef enum { WORKING, WAITING, HELPING /* with a task, at a barrier */ } activity;

/* One thread in one region. */
typedef struct {
    nestlog_id event; /* 0 if it is in none */
    activity doing;
} member;

/* Where the workers of a team are told of its end, by their number in it. */
typedef struct roster {
    struct roster *outgrown;
    unsigned size;
    nl_job_end *_Atomic workers[];
} roster;

/* One level of a thread's stack of the regions that it has started. Each region at that level uses it in turn. */
struct nl_region {
    nl_region *outer, *inner;
    member starter;
    unsigned team_size;   /* 0 until the starter has joined */
    _Atomic uint64_t job; /* this and the next two are stored relaxed: the runtime's fork orders them for the workers */
    _Atomic nestlog_id event;
    _Atomic nestlog_place place;
    roster *_Atomic team;
};

/* A thread is a worker only of its outermost region. It has started those inside. */
static _Thread_local struct {
    member as_worker;
    nl_region *outermost, *current;
    unsigned unrecorded_regions; /* inside the current one */
} own;

/* --- The stacks of threads that have ended are used again. Their `outer` links them --- */

static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static nl_region *spares;
static pthread_key_t thread_end;
static bool has_thread_end;

/* The lock is only tried, since a forked child may have inherited it. */
static void give_back(void *stack)
{
    own.outermost = own.current = NULL;
    if (pthread_mutex_trylock(&spares_lock) != 0)
        return;
    ((nl_region *)stack)->outer = spares;
    spares = stack;
    pthread_mutex_unlock(&spares_lock);
}

__attribute__((constructor)) static void watch_threads(void)
{
    has_thread_end = pthread_key_create(&thread_end, give_back) == 0;
}

static nl_region *take_spare(void)
{
    if (pthread_mutex_trylock(&spares_lock) != 0)
        return NULL;
    nl_region *stack = spares;
    if (stack) {
        spares = stack->outer;
        stack->outer = NULL;
    }
    pthread_mutex_unlock(&spares_lock);
    return stack;
}

/* --- The starter --- */

static nl_region *new_level(nl_region *outer)
{
    enum { JOBS_OF_A_LEVEL_BITS = 40 };
    static _Atomic uint64_t levels;
    nl_region *region = calloc(1, sizeof *region);
    if (region) {
        region->outer = outer;
        region->job = ++levels << JOBS_OF_A_LEVEL_BITS;
    }
    return region;
}

static nl_region *next_level(void)
{
    if (own.current)
        return own.current->inner ? own.current->inner : (own.current->inner = new_level(own.current));
    if (!own.outermost && ((own.outermost = take_spare()) || (own.outermost = new_level(NULL))) && has_thread_end)
        pthread_setspecific(thread_end, own.outermost);
    return own.outermost;
}

static bool make_room(nl_region *region, unsigned threads)
{
    enum { MOST_THREADS = 1 << 16 };
    roster *old = region->team;
    unsigned size = old ? old->size : 0;
    if (old && (threads <= size || size == MOST_THREADS))
        return true;
    for (size = 8; size < threads && size < MOST_THREADS;)
        size *= 2;
    roster *team = calloc(1, sizeof *team + size * sizeof *team->workers);
    if (!team)
        return false;
    *team = (roster){.outgrown = old, .size = size};
    region->team = team;
    return true;
}

nl_region *nl_region_begin(nestlog_id event, unsigned most_threads)
{
    nl_region *region = event && !own.unrecorded_regions ? next_level() : NULL;
    if (!region || !make_room(region, most_threads)) {
        own.unrecorded_regions++;
        return NULL;
    }
    region->starter = (member){.event = event};
    region->team_size = 0;
    atomic_store_explicit(&region->job, region->job + 1, memory_order_relaxed);
    atomic_store_explicit(&region->event, event, memory_order_relaxed);
    own.current = region;
    nestlog_place outside = nestlog_here();
    nestlog_begin(event);
    atomic_store_explicit(&region->place, nestlog_here() == outside ? outside : nestlog_private_place_above(),
                          memory_order_relaxed);
    return region;
}

static nestlog_id barrier_event(void)
{
    static _Atomic nestlog_id known;
    if (!known)
        known = nestlog_register(NESTLOG_EVENT, "barrier", SIZE_MAX, "wait");
    return known;
}

static void end_events(const member *leaving)
{
    if (leaving->doing == WAITING)
        nestlog_private_end_in_job(barrier_event());
    nestlog_private_end_in_job(leaving->event);
}

void nl_region_end(void)
{
    nl_region *region = own.current;
    if (own.unrecorded_regions || !region) {
        own.unrecorded_regions -= own.unrecorded_regions > 0;
        return;
    }
    const roster *team = region->team;
    unsigned count = region->team_size;
    if (count != 1)
        nestlog_private_end_job(region->job, team->workers, count && count < team->size ? count : team->size);
    end_events(&region->starter);
    own.current = region->outer;
}

nestlog_id nl_region_event(void)
{
    return own.unrecorded_regions ? 0 : own.current ? own.current->starter.event : own.as_worker.event;
}

/* --- Workers --- */

void nl_region_leave(void)
{
    if (!own.as_worker.event)
        return;
    if (!nestlog_private_leave_ended_job()) {
        end_events(&own.as_worker);
        nestlog_private_join_job(0); /* last, so that it can be told of the end until then */
    }
    own.as_worker.event = 0;
}

void nl_region_join(nl_region *region, unsigned team_size, unsigned thread)
{
    if (thread == 0 || team_size == 1) {
        if (own.current && !own.unrecorded_regions)
            own.current->team_size = team_size;
        return;
    }
    nl_region_leave();
    own.current = NULL;
    own.unrecorded_regions = 0;
    if (!region)
        return;
    roster *team = region->team;
    own.as_worker = (member){.event = region->event};
    nestlog_attach(region->place);
    if (thread < team->size)
        atomic_store_explicit(&team->workers[thread], nestlog_private_join_job(region->job), memory_order_release);
    nestlog_begin(own.as_worker.event);
}

/* --- Barriers --- */

static member *member_if_in_team(void)
{
    if (own.unrecorded_regions)
        return NULL;
    if (own.current)
        return own.current->team_size > 1 ? &own.current->starter : NULL;
    if (own.as_worker.event && nestlog_private_leave_ended_job())
        own.as_worker.event = 0;
    return own.as_worker.event ? &own.as_worker : NULL;
}

static void change(activity from, activity to)
{
    member *thread = member_if_in_team();
    if (!thread || thread->doing != from)
        return;
    thread->doing = to;
    if (to == WAITING) {
        nestlog_private_begin_wait();
        nestlog_begin(barrier_event());
    } else {
        nestlog_private_end_in_job(barrier_event());
        nestlog_private_end_wait();
    }
}

void nl_barrier_begin(void)
{
    change(WORKING, WAITING);
}

void nl_barrier_end(void)
{
    change(HELPING, WAITING); /* if the runtime left out the end of a task */
    change(WAITING, WORKING);
}

void nl_task_switched(bool is_to_explicit_task)
{
    if (is_to_explicit_task)
        change(WAITING, HELPING);
    else
        change(HELPING, WAITING);
}
