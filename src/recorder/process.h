/* What the threads of a process share. */
#pragma once

#include "base/locks.h"
#include "rawdata/recording.h"
#include "recorder/clock.h"

#define NL_HIDDEN __attribute__((visibility("hidden")))

/* The one shared word that the fast paths read. It is negative while recording is off, and grows whenever a handler
 * has something to catch up with: new settings, or the main thread's new stage. */
extern NL_HIDDEN _Atomic int64_t nl_epoch;

/* When timeline samples are taken. Times are on the user's clock if there is one, and else on the system's. */
typedef struct {
    nl_recorded_timeline *recorded; /* NULL while there is no timeline */
    uint64_t origin;                /* as in nl_timeline */
    uint64_t init_ns, start_ns;     /* the origin of the sample times, and the first instant to record */
    uint32_t starts;                /* so far */
} nl_timeline_plan;

typedef struct {
    void (*function)(void *context); /* NULL if there is none */
    void *context;
} nl_fence;

/* Changed under the lock; each handler works from a copy. */
typedef struct {
    nl_clock clock;
    uint64_t reset_ticks;
    uint32_t generation; /* resets so far */
    uint32_t builtin_revision;
    nl_fence fence;
    nl_timeline_plan timeline;
    nestlog_id step_id; /* of the event whose calls are steps, or 0 */
    bool has_stacks;
} nl_shared;

typedef struct {
    nl_shared shared;
    bool has_clock;
    _Atomic bool has_watchdog, has_heap_samples;
    int64_t started;                       /* when the root opened, in seconds since 1970; 0 before that */
    _Atomic uint32_t revision;             /* of `shared` */
    _Atomic nestlog_place stage;           /* the main thread's innermost */
    _Atomic bool is_forked, is_retired;    /* the second unless it is a worker (fork.h) */
    _Atomic bool is_forking;               /* and holds the lock meanwhile */
    _Alignas(64) _Atomic int open_kernels; /* as in base/private_api.h */
} nl_process_state;

extern NL_HIDDEN nl_process_state nl_process;

/* Tells every handler that `shared` has changed. Needs the lock. */
void nl_process_publish(void);

static inline bool nl_is_off(void)
{
    return nl_atomic_load(&nl_epoch) < 0;
}

void nl_switch(bool on);
