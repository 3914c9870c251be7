#include "adapters/openmp/regions.h"

#include <stdlib.h>

#include "adapters/openmp/gate.h"

typedef enum {
    WORKING,
    WAITING,
    HELPING,     /* with a task, at a barrier */
    GONE,        /* a worker that has ended the region's event. The region itself may be gone too. */
    BACK_TO_HELP /* with a task, after that */
} activity;

/* One thread in one region. */
typedef struct member {
    nl_region *region;
    struct member *outer;
    nestlog_id event;
    unsigned team_size;
    bool is_worker;
    activity doing;
} member;

struct nl_region {
    nl_gate gate;
    nestlog_place place;
    member starter;
};

/* A thread is a worker only of its outermost region. It has started those inside. */
static _Thread_local member as_worker, *current;
static _Thread_local unsigned unrecorded_regions; /* inside the current one */

static nestlog_id barrier_event(void)
{
    static _Atomic nestlog_id known;
    if (!known)
        known = nestlog_register(NESTLOG_EVENT, "barrier", SIZE_MAX, "wait");
    return known;
}

nl_region *nl_region_begin(nestlog_id event)
{
    nl_region *region = event && !unrecorded_regions ? malloc(sizeof *region) : NULL;
    if (!region) {
        unrecorded_regions++;
        return NULL;
    }
    *region = (nl_region){.place = nestlog_here(), .starter = {.region = region, .outer = current, .event = event}};
    current = &region->starter;
    nestlog_begin(event);
    return region;
}

void nl_region_end(nl_region *region)
{
    if (!region) {
        unrecorded_regions -= unrecorded_regions > 0;
        return;
    }
    nestlog_end(region->starter.event);
    current = region->starter.outer;
    free(region);
}

void nl_region_join(nl_region *region, unsigned team_size, unsigned thread)
{
    if (thread == 0 || team_size == 1) {
        if (region)
            region->starter.team_size = team_size;
        return;
    }
    current = region ? &as_worker : NULL;
    unrecorded_regions = 0;
    if (!region)
        return;
    as_worker = (member){.region = region, .event = region->starter.event, .team_size = team_size, .is_worker = true};
    nestlog_attach(region->place);
    nestlog_begin(as_worker.event);
}

static member *member_if_in_team(void)
{
    return current && !unrecorded_regions && current->team_size > 1 ? current : NULL;
}

void nl_barrier_begin(bool is_closing)
{
    member *own = member_if_in_team();
    if (!own || own->doing == GONE || own->doing == BACK_TO_HELP)
        return;
    if (own->doing != WAITING) /* else the runtime left out an end, and the others count on this arrival all the same */
        nestlog_begin(barrier_event());
    own->doing = WAITING;
    uint32_t round = nl_gate_arrive(&own->region->gate, own->team_size);
    if (!is_closing || !own->is_worker)
        return;
    nl_gate_wait(&own->region->gate, round);
    nestlog_end(barrier_event());
    nestlog_end(own->event);
    own->doing = GONE;
}

void nl_barrier_end(void)
{
    member *own = member_if_in_team();
    if (own && own->doing == WAITING) {
        nestlog_end(barrier_event());
        own->doing = WORKING;
    }
}

void nl_region_free_workers(void)
{
    member *own = member_if_in_team();
    if (own && own->doing != GONE)
        nl_gate_prop_open(&own->region->gate);
}

void nl_task_switched(bool is_to_explicit_task)
{
    member *own = member_if_in_team();
    if (!own)
        return;
    if (is_to_explicit_task && own->doing == WAITING) {
        nestlog_end(barrier_event());
        own->doing = HELPING;
    } else if (is_to_explicit_task && own->doing == GONE) {
        nestlog_begin(own->event);
        own->doing = BACK_TO_HELP;
    } else if (!is_to_explicit_task && own->doing == HELPING) {
        nestlog_begin(barrier_event());
        own->doing = WAITING;
    } else if (!is_to_explicit_task && own->doing == BACK_TO_HELP) {
        nestlog_end(own->event);
        own->doing = GONE;
    }
}
