#include "runtime/start.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/launch.h"
#include "base/nanoseconds.h"
#include "base/switch.h"
#include "base/without.h"
#include "interpose/file_hooks.h"
#include "interpose/gcc_openmp.h"
#include "interpose/heap_hooks.h"
#include "interpose/new_threads.h"
#include "recorder/capture.h"
#include "recorder/metrics/cores.h"
#include "recorder/metrics/resident.h"
#include "recorder/process.h"
#include "recorder/registry.h"
#include "reduce/align_clocks.h"
#include "runtime/identity.h"
#include "runtime/lifecycle_lock.h"
#include "sampling/sampler.h"

/* Ranks differ in what they can count, and each will complain much like the others: the lowest speaks. */
static void choose_metrics(const nl_comm *comm, const nl_settings *settings, nl_error *error)
{
    nl_string complaints = {0};
    char names[NL_SETTING_BYTES];
    snprintf(names, sizeof names, "%s", settings->metrics);
    nl_capture_metrics(names, &complaints);
    if (nl_comm_lowest_rank(comm, complaints.count > 0, error) == comm->rank) {
        nl_warn_lines(&complaints);
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%s", complaints.items);
    }
    free(complaints.items);
}

/* Ranks may be different programs: the lowest that cannot speaks. */
static void decline(const nl_comm *comm, const char *variable, const char *reason, nl_error *error)
{
    if (nl_comm_lowest_rank(comm, reason, error) != comm->rank)
        return;
    nl_warn("%s is ignored: %s", variable, reason);
    nl_fail(error, NESTLOG_ERROR_STATE, "%s", reason);
}

__attribute__((constructor)) static void prepare_descriptors(void)
{
    if (nl_is_switched_on())
        nl_held_make_room();
}

/* A program may read its whole input before init. */
__attribute__((constructor)) static void start_heap_early(void)
{
    if (!nl_asks_for_memory() || !nl_is_switched_on())
        return;
    nl_guest guest = nl_lifecycle_enter();
    nl_heap_hooks_start(nl_asks_for_stacks()); /* if it cannot, init says so */
    nl_lifecycle_leave(&guest);
}

/* The MPI adapter says this only where the library is not loaded. */
__attribute__((destructor)) static void explain_silence(void)
{
    nl_launch run;
    bool has_only_heap = nl_process.has_heap_samples && !nl_is_off() && !nl_capture_has_started();
    if (has_only_heap && nl_launch_read(&run) && run.first_process == getpid())
        nl_warn("%s wrote no profile: it never called MPI_Init of a shared MPI", program_invocation_short_name);
}

void nl_start_sampling(const nl_comm *comm, const nl_settings *settings, void (*on_first_work)(void), nl_error *error)
{
    const char *reason = nl_sampler_set(settings->sampling_rate, on_first_work);
    if (settings->sampling_rate && !reason) {
        nl_capture_metadata(NL_META_SAMPLED, NL_WALL_TIME, "");
        nl_watch_new_threads();
    }
    if (settings->sampling_rate)
        decline(comm, "NESTLOG_STACKS", reason, error);
    if (settings->samples_heap)
        decline(comm, "NESTLOG_MEMORY", nl_heap_hooks_start(settings->sampling_rate), error);
    else
        nl_heap_hooks_stop();
}

/* Collective. It comes before the root opens, so that it is no part of the run. */
static nl_timeline_plan align_clocks(const nl_comm *comm, const nl_job *job, nl_error *error)
{
    nl_timeline_plan plan = {.origin = (uint64_t)nl_ns_since_1970()};
    if (!job->is_agreed)
        return (nl_timeline_plan){.origin = NL_ORIGIN_1970, .init_ns = nl_system_ns() - plan.origin};
    nl_comm_broadcast(comm, &plan.origin, sizeof plan.origin, error);
    plan.init_ns = nl_align_clocks(comm, nl_system_ns, nl_host_hash(), error);
    return plan;
}

void nl_start_recording(const nl_comm *comm, const nl_job *job, const nl_settings *settings, bool may_be_main,
                        nl_error *error)
{
    bool has_timeline = settings->has_timeline;
    nl_timeline_plan plan = has_timeline ? align_clocks(comm, job, error) : (nl_timeline_plan){0};
    if (nl_capture_start(may_be_main) != NESTLOG_OK)
        nl_fail_memory(error);
    nl_cores_start();
    nl_resident_start();
    const char *step = *settings->step ? settings->step : "TSStep"; /* PETSc's */
    if (has_timeline && nl_capture_timeline(plan.origin, plan.init_ns, step) != NESTLOG_OK)
        nl_fail_memory(error);
    if (!nl_registry_exclude(settings->exclude) || !nl_registry_expect_matches(has_timeline && *settings->step))
        nl_fail_memory(error);
    if (*settings->exclude)
        nl_capture_metadata(NL_META_USER, "NESTLOG_EXCLUDE", settings->exclude);
    nl_fence_with(settings->fence);
    choose_metrics(comm, settings, error);
    nl_file_hooks_set(settings->records_files);
    bool site_leaves_it_out = settings->is_for_site && settings->left_out >> NL_ADAPTER_OPENMP & 1;
    if (!nl_is_left_out(NL_ADAPTER_OPENMP) && !site_leaves_it_out)
        nl_watch_gcc_openmp();
}
