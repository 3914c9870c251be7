#include "interpose/gcc_openmp.h"

#include <string.h>

#include "interpose/redirect.h"
#include "recorder/teams.h"

enum { MOST_THREADS = 1024 }; /* the starter's stack has a cache line for each */

static _Atomic nl_function thread_number, max_threads, llvms_fork;

typedef struct {
    void (*body)(void *data);
    void *data;
    nl_running_team team;
} region;

NL_PASSES_ON static void run_body(void *context)
{
    const region *own = context;
    nl_team_part part;
    nl_team_join(&part, &own->team, (uint32_t)((int (*)(void))nl_original(&thread_number))());
    own->body(own->data);
    nl_team_leave(&part);
}

/* A region inside another is not timed, and a recursion may have thousands. */
static uint32_t most_threads(unsigned wanted)
{
    if (nl_is_in_team())
        return 1;
    return NL_MIN(wanted ? wanted : (unsigned)((int (*)(void))nl_original(&max_threads))(), MOST_THREADS);
}

/* All these have the same first three parameters, and at most five more that are integers. */
#define STARTS_REGION(name)                                                                                      \
    NL_DEFINE_HOOK(void, name,                                                                                   \
                   (void (*body)(void *), void *data, unsigned threads, long a, long b, long c, long d, long e)) \
    {                                                                                                            \
        nl_team_member members[most_threads(threads)];                                                           \
        memset(members, 0, sizeof members);                                                                      \
        region own = {.body = body, .data = data};                                                               \
        bool is_timed = nl_team_begin(&own.team, members, NL_COUNT(members));                                    \
        NL_ORIGINAL(name)(is_timed ? run_body : body, is_timed ? &own : data, threads, a, b, c, d, e);           \
        if (is_timed)                                                                                            \
            nl_team_end(&own.team);                                                                              \
    }

/* The forms that can be cancelled return whether they were. */
#define WAITS(name)                        \
    NL_DEFINE_HOOK(long, name, (void))     \
    {                                      \
        nl_team_begin_barrier();           \
        long result = NL_ORIGINAL(name)(); \
        nl_team_end_barrier();             \
        return result;                     \
    }

/* They have up to eleven parameters, all integers or pointers. */
#define MAKES_TASKS(name)                                                                                    \
    NL_DEFINE_HOOK(void, name,                                                                               \
                   (long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k)) \
    {                                                                                                        \
        nl_team_note_task();                                                                                 \
        NL_ORIGINAL(name)(a, b, c, d, e, f, g, h, i, j, k);                                                  \
    }

STARTS_REGION(GOMP_parallel)
STARTS_REGION(GOMP_parallel_sections)
STARTS_REGION(GOMP_parallel_loop_static)
STARTS_REGION(GOMP_parallel_loop_dynamic)
STARTS_REGION(GOMP_parallel_loop_guided)
STARTS_REGION(GOMP_parallel_loop_runtime)
STARTS_REGION(GOMP_parallel_loop_nonmonotonic_dynamic)
STARTS_REGION(GOMP_parallel_loop_nonmonotonic_guided)
STARTS_REGION(GOMP_parallel_loop_nonmonotonic_runtime)
STARTS_REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
WAITS(GOMP_barrier)
WAITS(GOMP_barrier_cancel)
WAITS(GOMP_loop_end)
WAITS(GOMP_loop_end_cancel)
WAITS(GOMP_sections_end)
WAITS(GOMP_sections_end_cancel)
MAKES_TASKS(GOMP_task)
MAKES_TASKS(GOMP_taskloop)
MAKES_TASKS(GOMP_taskloop_ull)

static const nl_hook hooks[] = {
    NL_HOOK_OF(GOMP_parallel),
    NL_HOOK_OF(GOMP_parallel_sections),
    NL_HOOK_OF(GOMP_parallel_loop_static),
    NL_HOOK_OF(GOMP_parallel_loop_dynamic),
    NL_HOOK_OF(GOMP_parallel_loop_guided),
    NL_HOOK_OF(GOMP_parallel_loop_runtime),
    NL_HOOK_OF(GOMP_parallel_loop_nonmonotonic_dynamic),
    NL_HOOK_OF(GOMP_parallel_loop_nonmonotonic_guided),
    NL_HOOK_OF(GOMP_parallel_loop_nonmonotonic_runtime),
    NL_HOOK_OF(GOMP_parallel_loop_maybe_nonmonotonic_runtime),
    NL_HOOK_OF(GOMP_barrier),
    NL_HOOK_OF(GOMP_barrier_cancel),
    NL_HOOK_OF(GOMP_loop_end),
    NL_HOOK_OF(GOMP_loop_end_cancel),
    NL_HOOK_OF(GOMP_sections_end),
    NL_HOOK_OF(GOMP_sections_end_cancel),
    NL_HOOK_OF(GOMP_task),
    NL_HOOK_OF(GOMP_taskloop),
    NL_HOOK_OF(GOMP_taskloop_ull),
    {.name = "omp_get_thread_num", .original = &thread_number},
    {.name = "omp_get_max_threads", .original = &max_threads},
    {.name = "__kmpc_fork_call", .original = &llvms_fork},
};

/* LLVM's runtime has these functions too, and tells our adapter of its regions. */
static bool is_gccs(const nl_object *caller)
{
    (void)caller;
    return !llvms_fork && thread_number && max_threads;
}

void nl_watch_gcc_openmp(void)
{
    static const nl_hook_set set = {.hooks = hooks,
                                    .count = NL_COUNT(hooks),
                                    .source = NL_IF_DEFINED_ONCE,
                                    .hallmark = "GOMP_parallel",
                                    .is_for_caller = is_gccs};
    nl_redirect(&set);
}
