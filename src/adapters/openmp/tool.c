/* What an OpenMP runtime calls. */
#include <nestlog/adapter.h>
#include <stdlib.h>

#include "adapters/openmp/binding.h"
#include "adapters/openmp/names.h"
#include "adapters/openmp/ompt.h"
#include "adapters/openmp/regions.h"
#include "base/debug.h"
#include "base/private_api.h"
#include "base/without.h"
#include "loader/export.h"
#include "rawdata/metadata.h"

static void on_parallel_begin(nl_ompt_data *task, const void *frame, nl_ompt_data *region, unsigned wanted_threads,
                              int flags, const void *return_address)
{
    (void)task, (void)frame;
    nestlog_id event = flags & NL_OMPT_LEAGUE ? 0 : nl_openmp_region(return_address);
    if (!event && !(flags & NL_OMPT_LEAGUE)) /* the body of a region may have jumped to this one's start */
        event = nl_region_event();
    if (event)
        nestlog_init_without_mpi(); /* the program may never start MPI */
    region->pointer = nl_region_begin(event, wanted_threads);
}

static void on_parallel_end(nl_ompt_data *region, nl_ompt_data *task, int flags, const void *return_address)
{
    (void)region, (void)task, (void)flags, (void)return_address;
    nl_region_end();
}

static void on_implicit_task(int endpoint, nl_ompt_data *region, nl_ompt_data *task, unsigned team_size,
                             unsigned thread, int flags)
{
    (void)task;
    if (flags & NL_OMPT_INITIAL_TASK)
        return;
    if (endpoint == NL_OMPT_BEGIN)
        nl_region_join(region ? region->pointer : NULL, team_size, thread);
    else if (thread != 0)
        nl_region_leave();
}

static void on_wait(int kind, int endpoint, nl_ompt_data *region, nl_ompt_data *task, const void *return_address)
{
    (void)region, (void)task, (void)return_address;
    if (kind == NL_OMPT_TASKWAIT || kind == NL_OMPT_TASKGROUP || kind == NL_OMPT_REDUCTION ||
        kind == NL_OMPT_TEAMS_BARRIER)
        return;
    if (endpoint == NL_OMPT_BEGIN)
        nl_barrier_begin();
    else
        nl_barrier_end();
}

static void on_task_create(nl_ompt_data *parent, const void *frame, nl_ompt_data *task, int flags, int has_dependences,
                           const void *return_address)
{
    (void)parent, (void)frame, (void)flags, (void)has_dependences, (void)return_address;
    task->value = true; /* which that of an implicit task is not */
}

static void on_task_schedule(nl_ompt_data *prior, int status, nl_ompt_data *next)
{
    (void)prior, (void)status;
    if (next)
        nl_task_switched(next->value);
}

static _Atomic bool is_exiting;

static void note_exit(void)
{
    is_exiting = true;
}

/* Returns whether to stay. Begins without their ends would be wrong, so it takes all callbacks or none. */
static int initialize(nl_ompt_lookup *lookup, int device, nl_ompt_data *data)
{
    (void)device, (void)data;
    static const struct {
        int which;
        nl_ompt_function function;
    } callbacks[] = {
        {NL_OMPT_ON_PARALLEL_BEGIN, (nl_ompt_function)on_parallel_begin},
        {NL_OMPT_ON_PARALLEL_END, (nl_ompt_function)on_parallel_end},
        {NL_OMPT_ON_IMPLICIT_TASK, (nl_ompt_function)on_implicit_task},
        {NL_OMPT_ON_WAIT, (nl_ompt_function)on_wait},
        {NL_OMPT_ON_TASK_CREATE, (nl_ompt_function)on_task_create},
        {NL_OMPT_ON_TASK_SCHEDULE, (nl_ompt_function)on_task_schedule},
    };
    nl_ompt_set_callback *set = (nl_ompt_set_callback *)lookup("ompt_set_callback");
    nl_openmp_set_runtime(__extension__(void *) lookup);
    for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++)
        if (!set || set(callbacks[i].which, callbacks[i].function) != NL_OMPT_SET_ALWAYS)
            return false;
    atexit(note_exit);
    return true;
}

/* After a hard omp_pause_resource, the runtime starts again without its tool. */
static void finalize(nl_ompt_data *data)
{
    (void)data;
    if (!is_exiting)
        nestlog_private_count_warnings(NL_WARNING_OPENMP_GONE, 1);
}

NL_EXPORT nl_ompt_tool *ompt_start_tool(unsigned version, const char *runtime)
{
    (void)version;
    nl_undo_gccs_binding();
    if (nl_is_left_out(NL_ADAPTER_OPENMP))
        return NULL;
    nl_debug("the OpenMP adapter has attached, to %s", runtime ? runtime : "a runtime without a name");
    static nl_ompt_tool tool = {.initialize = initialize, .finalize = finalize};
    return &tool;
}
