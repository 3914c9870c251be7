/* The collective calls, and the rules for who writes the report and when. They serve every family of MPI, so here they
 * take an nl_comm_handle where nestlog.h has an MPI_Comm. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/guest.h"
#include "nestlog/adapter.h"
#include "recorder/capture.h"
#include "recorder/last_error.h"
#include "recorder/metrics/cores.h"
#include "recorder/process.h"
#include "recorder/registry.h"
#include "recorder/storage/spool.h"
#include "reduce/align_clocks.h"
#include "runtime/identity.h"
#include "runtime/mpi_finalize.h"
#include "runtime/report.h"
#include "runtime/spooling.h"
#include "sampling/sampler.h"
#include "viewers/outputs/outputs.h"

typedef enum { BY_PROGRAM, WITH_MPI, BY_ANY_THREAD } init_cause;

/* Collective calls come from one thread at a time, as MPI asks of them too. */
static struct {
    int inits;            /* that have not been finalized */
    int owner;            /* which of them, from 1, owns the report; 0 for none */
    bool was_started;     /* by any init */
    bool is_reported;     /* since the latest init */
    bool was_viewed;      /* or reduced: the program has its own way to the profile */
    bool is_drained;      /* by MPI_Finalize */
    bool has_oldest_hook; /* the owner came as MPI_Init returned, so its hook runs last on every rank */
    bool is_provisional;  /* the owner only stands in until the program or MPI has an init */
    nl_comm comm;         /* the owner's */
    nl_settings settings;
} run;

static bool strictly_contains_owner(const nl_comm *comm)
{
    if (!run.owner || run.is_provisional)
        return true;
    if (!comm->ops || !run.comm.ops)
        return comm->ops;
    return comm->size > run.comm.size && comm->ops->holds_all(comm->handle, run.comm.handle);
}

static void finish(nl_error *error)
{
    bool is_one_of_many = !run.comm.ops && nl_world_size() > 1;
    nl_spool_set_state(NL_SPOOL_FINALIZING);
    if (!run.settings.is_off && is_one_of_many)
        nl_report_alone(&run.settings, "nestlog_init was given no communicator", error);
    else if (!run.settings.is_off)
        nl_report_write(&run.comm, &run.settings, true, error);
    nl_sampler_set(0);
    nl_spooling_end(&run.comm, &run.settings, error);
    nl_capture_close_files();
    nl_comm_free(&run.comm);
    run.owner = 0;
    run.is_reported = true;
}

static void on_mpi_finalize(void)
{
    nl_guest guest = nl_guest_enter();
    if (run.owner && !nl_process.is_forked)
        finish(&(nl_error){0});
    run.inits = 0;
    run.is_drained = true;
    nl_guest_leave(&guest);
}

/* Other libraries, such as HDF5, communicate in hooks of their own. A rank that set theirs before ours and one that set
 * it after would each wait for the other, unless we report before any hook runs. */
static void before_any_hook(void)
{
    if (run.comm.ops && !run.has_oldest_hook && nl_mpi_ops_if_running())
        on_mpi_finalize();
}

/* Ranks differ in what they can count, and each will complain much like the others: the lowest speaks. */
static void choose_metrics(nl_error *error)
{
    nl_string complaints = {0};
    char names[NL_SETTING_BYTES];
    snprintf(names, sizeof names, "%s", run.settings.metrics);
    nl_capture_metrics(names, &complaints);
    if (nl_comm_lowest_rank(&run.comm, complaints.count > 0, error) == run.comm.rank) {
        nl_warn_lines(&complaints);
        nl_fail(error, NESTLOG_ERROR_ARGUMENT, "%s", complaints.items);
    }
    free(complaints.items);
}

static void start_sampling(nl_error *error)
{
    const char *reason = nl_sampler_set(run.settings.sampling_rate);
    if (run.settings.sampling_rate && nl_comm_lowest_rank(&run.comm, reason, error) == run.comm.rank) {
        nl_warn("NESTLOG_STACKS is ignored: %s", reason);
        nl_fail(error, NESTLOG_ERROR_STATE, "%s", reason);
    }
}

/* Collective. It comes before the root opens, so that it is no part of the run. */
static nl_timeline_plan align_clocks(nl_error *error)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    nl_timeline_plan plan = {.origin = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec};
    nl_comm_broadcast(&run.comm, &plan.origin, sizeof plan.origin, error);
    plan.init_ns = nl_align_clocks(&run.comm, nl_system_ns, nl_host_hash(), error);
    return plan;
}

static void start_recording(init_cause cause, nl_error *error)
{
    bool has_timeline = run.settings.has_timeline;
    nl_timeline_plan plan = has_timeline ? align_clocks(error) : (nl_timeline_plan){0};
    if (nl_capture_start(cause != BY_ANY_THREAD) != NESTLOG_OK)
        nl_fail_memory(error);
    nl_cores_start();
    if (has_timeline && nl_capture_timeline(plan.origin, plan.init_ns, run.settings.step) != NESTLOG_OK)
        nl_fail_memory(error);
    nl_registry_exclude(run.settings.exclude);
    if (*run.settings.exclude)
        nl_capture_metadata(NL_META_USER, "NESTLOG_EXCLUDE", run.settings.exclude);
    nl_fence_with(run.settings.fence);
    choose_metrics(error);
}

static void take_over(nl_comm comm, init_cause cause, nl_error *error)
{
    if (run.owner)
        nl_comm_free(&run.comm);
    run.comm = comm;
    run.owner = run.inits;
    run.is_provisional = cause == BY_ANY_THREAD;
    run.has_oldest_hook = cause == WITH_MPI;
    if (comm.ops && !run.has_oldest_hook)
        nl_precede_mpi_finalize(before_any_hook);
    if (comm.ops) /* at every takeover, so that it follows what all of the new team have set since */
        nl_mpi_check(comm.ops, comm.ops->hook_finalize(on_mpi_finalize), error);
    if (comm.rank == 0)
        nl_settings_read(&run.settings, error);
    nl_comm_broadcast(&comm, &run.settings, sizeof run.settings, error);
    nl_switch(!run.settings.is_off);
    if (run.settings.is_off)
        return;
    if (comm.rank == 0)
        nl_report_check(&run.settings, error);
    nl_identity_record();
}

static nestlog_status init(nl_comm_handle handle, init_cause cause)
{
    if (nl_process.is_forked)
        return NESTLOG_OK;
    nl_guest guest = nl_guest_enter();
    nl_error error = {0};
    nl_comm comm;
    if (!nl_comm_set_up(handle, &comm, &error))
        nl_warn("nestlog_init: %s", error.text); /* and go on alone, so that the run is not lost */
    run.inits++;
    run.is_reported = false;
    bool takes_over = nl_comm_lowest_rank(&comm, !strictly_contains_owner(&comm), &error) == comm.size;
    if (takes_over) {
        take_over(comm, cause, &error);
    } else if (!run.was_started) { /* for the file that this rank will have to write by itself */
        nl_settings_read(&run.settings, &error);
        nl_identity_record();
    }
    run.was_started = true;
    (void)nl_world_rank(), (void)nl_world_size(); /* while MPI can be asked */
    if (takes_over && !run.settings.is_off)
        start_recording(cause, &error);
    else if (nl_capture_start(cause != BY_ANY_THREAD) != NESTLOG_OK)
        nl_fail_memory(&error);
    if (takes_over)
        nl_spooling_start(&comm, &run.settings, &error);
    if (takes_over && !run.settings.is_off)
        start_sampling(&error);
    nl_comm_agree(&comm, &error);
    if (!takes_over)
        nl_comm_free(&comm);
    nl_guest_leave(&guest);
    return nl_set_error_from(&error);
}

NESTLOG_API nestlog_status nestlog_init(nl_comm_handle handle)
{
    return init(handle, BY_PROGRAM);
}

nestlog_status nestlog_init_with_mpi(void)
{
    nl_error error = {0};
    const nl_mpi_ops *ops = nl_mpi_ops_find(&error);
    if (!ops)
        return nl_set_error(NESTLOG_ERROR_MPI, "the program has no MPI that this nestlog was built for");
    return init(ops->world(), WITH_MPI);
}

nestlog_status nestlog_init_without_mpi(void)
{
    nl_mpi_ops_find(&(nl_error){0});
    return nl_mpi_has_started() || run.is_provisional ? NESTLOG_OK : init(0, BY_ANY_THREAD);
}

NESTLOG_API nestlog_status nestlog_finalize(void)
{
    if (nl_process.is_forked || (run.is_drained && !run.inits))
        return NESTLOG_OK;
    if (!run.inits)
        return nl_set_error(NESTLOG_ERROR_STATE, "nestlog_finalize has no nestlog_init to pair with");
    nl_error error = {0};
    nl_guest guest = nl_guest_enter();
    if (run.inits-- == run.owner)
        finish(&error);
    nl_guest_leave(&guest);
    return nl_set_error_from(&error);
}

/* The start of a view or a reduction: a team, and its first rank's settings. `outputs` replaces theirs, if given. */
static bool set_up_collective(nl_comm_handle handle, const char *outputs, nl_comm *comm, nl_settings *settings,
                              nl_error *error)
{
    if (!nl_comm_set_up(handle, comm, error))
        return false;
    run.was_viewed = true;
    if (run.was_started)
        *settings = run.settings;
    else if (comm->rank == 0)
        nl_settings_read(settings, &(nl_error){0});
    if (!run.was_started)
        nl_identity_record();
    if (outputs && comm->rank == 0) {
        settings->folder[0] = '\0';
        settings->has_own_outputs = true;
        if (snprintf(settings->outputs, NL_SETTING_BYTES, "%s", outputs) >= NL_SETTING_BYTES)
            nl_fail(error, NESTLOG_ERROR_ARGUMENT, "the outputs are longer than %d bytes", NL_SETTING_BYTES - 1);
    }
    nl_comm_broadcast(comm, settings, sizeof *settings, error);
    return nl_comm_agree(comm, error);
}

NESTLOG_API nestlog_status nestlog_view(nl_comm_handle handle, const char *outputs)
{
    if (nl_process.is_forked)
        return NESTLOG_OK;
    nl_guest guest = nl_guest_enter();
    nl_error error = {0};
    nl_comm comm;
    nl_settings settings = {0};
    if (set_up_collective(handle, outputs, &comm, &settings, &error) && !settings.is_off)
        nl_report_write(&comm, &settings, false, &error);
    nl_comm_free(&comm);
    nl_guest_leave(&guest);
    return nl_set_error_from(&error);
}

NESTLOG_API nestlog_status nestlog_reduce(nl_comm_handle handle, nestlog_profile **profile)
{
    if (profile)
        *profile = NULL;
    if (nl_process.is_forked)
        return NESTLOG_OK;
    nl_guest guest = nl_guest_enter();
    nl_error error = {0};
    nl_comm comm;
    nl_settings settings = {0};
    nl_profile *merged = set_up_collective(handle, NULL, &comm, &settings, &error)
                             ? nl_report_reduce(&comm, &settings, false, &error)
                             : NULL;
    if (profile)
        *profile = merged;
    else
        nestlog_profile_free(merged);
    nl_comm_free(&comm);
    nl_guest_leave(&guest);
    return nl_set_error_from(&error);
}

NESTLOG_API int nestlog_sync_is_wanted(void)
{
    return run.settings.wants_sync && !run.settings.is_off && !nl_process.is_forked;
}

/* Goes by the agreed settings alone: a rank that is paused, or off by its own variable, must still join. */
NESTLOG_API nestlog_status nestlog_sync(nl_comm_handle handle)
{
    if (run.settings.is_off || nl_process.is_forked)
        return NESTLOG_OK;
    const nl_mpi_ops *ops = nl_mpi_ops_find(&(nl_error){0});
    if (!ops || ops->is_null(handle))
        return NESTLOG_OK;
    if (!nl_mpi_ops_if_running())
        return nl_set_error(NESTLOG_ERROR_STATE, "nestlog_sync was called while MPI was not running");
    static _Atomic nestlog_id known;
    if (!known)
        known = nestlog_register(NESTLOG_EVENT, "waiting", SIZE_MAX, "wait");
    nestlog_id waiting = known;
    nestlog_begin(waiting);
    int code = ops->barrier(handle);
    nestlog_end(waiting);
    if (code == 0)
        return NESTLOG_OK;
    nl_error error = {0};
    nl_mpi_check(ops, code, &error);
    return nl_set_error_from(&error);
}

const char *nestlog_version(void)
{
    return NL_VERSION;
}

/* A destructor runs after the program's own exit handlers, which may be where it finalizes. Other ranks may be gone by
 * now, so it never communicates. */
__attribute__((destructor)) static void on_exit_of_process(void)
{
    if (nl_is_off())
        return;
    nl_spool_set_state(NL_SPOOL_EXITED);
    if (run.is_reported || !nl_capture_has_started())
        return;
    nl_guest guest = nl_guest_enter();
    const char *outputs = getenv("NESTLOG_OUTPUT");
    if (!run.was_started) {
        if (!run.was_viewed && outputs && *outputs && !nl_outputs_say_none(outputs) && nl_world_rank() == 0)
            nl_warn("NESTLOG_OUTPUT is set, but the program never called nestlog_init, so nothing was written");
    } else if (nl_world_size() > 1 || (nl_mpi_has_started() && (!run.owner || run.comm.ops))) {
        nl_report_alone(&run.settings, "the program ended without a collective finalize", &(nl_error){0});
    } else {
        nl_error error = {0};
        nl_report_write(&run.comm, &run.settings, true, &error);
        nl_spooling_end(&run.comm, &run.settings, &error);
    }
    nl_guest_leave(&guest);
}
