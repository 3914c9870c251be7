/* Init, finalize and exit: each is an event for ownership.c, and then does what the new state asks for. These calls
 * serve every family of MPI, so they take an nl_comm_handle where nestlog.h has an MPI_Comm. */
#include "runtime/lifecycle.h"

#include <assert.h>
#include <stdlib.h>

#include "base/debug.h"
#include "base/guest.h"
#include "base/private_api.h"
#include "nestlog/adapter.h"
#include "recorder/capture.h"
#include "recorder/last_error.h"
#include "recorder/process.h"
#include "recorder/storage/spool.h"
#include "runtime/identity.h"
#include "runtime/mpi_finalize.h"
#include "runtime/ownership.h"
#include "runtime/report.h"
#include "runtime/spooling.h"
#include "runtime/start.h"
#include "sampling/sampler.h"
#include "viewers/outputs/outputs.h"

/* Changed under NL_LIFECYCLE_LOCK, since an adapter may start the recording from any thread. Once MPI has started,
 * only the program's collective calls change it, so those may read it without the lock. */
static struct {
    nl_ownership ownership;
    nl_comm comm; /* the owner's */
    nl_settings settings;
} run;

static nl_guest enter(void)
{
    nl_lock_take(NL_LIFECYCLE_LOCK);
    return nl_guest_enter();
}

static void leave(const nl_guest *guest)
{
    nl_guest_leave(guest);
    nl_lock_release(NL_LIFECYCLE_LOCK);
}

static void describe_state(void)
{
    static const char *const words[NL_OWNERSHIP_STATES] = {
        [NL_UNOWNED] = "the report has no owner here, since other ranks of this init keep an earlier one",
        [NL_OWNED_BY_ADAPTER] = "the report belongs to an adapter, until MPI_Init or nestlog_init",
        [NL_OWNED_BY_MPI_ADAPTER] = "the report belongs to the MPI adapter",
        [NL_OWNED_BY_PROGRAM] = "the report belongs to a call of nestlog_init",
        [NL_REPORTING] = "the report is being written",
        [NL_REPORTED] = "the report is finished"};
    const char *text = words[run.ownership.state];
    if (nl_has_owner(run.ownership) && run.comm.ops)
        nl_debug("%s, on a communicator of size %d; open inits: %d", text, run.comm.size, run.ownership.open_inits);
    else if (text)
        nl_debug("%s; open inits: %d", text, run.ownership.open_inits);
}

static bool apply(nl_ownership_event event)
{
    assert(nl_lock_is_held(NL_LIFECYCLE_LOCK));
    nl_ownership before = run.ownership;
    bool is_allowed = nl_ownership_apply(&run.ownership, event);
    if (run.ownership.state != before.state || run.ownership.open_inits != before.open_inits)
        describe_state();
    return is_allowed;
}

const nl_settings *nl_owners_settings(void)
{
    return &run.settings;
}

bool nl_lifecycle_begin_view(nl_settings *settings)
{
    nl_lock_take(NL_LIFECYCLE_LOCK);
    apply(NL_VIEW);
    bool has_settings = nl_has_had_init(run.ownership);
    if (has_settings)
        *settings = run.settings;
    nl_lock_release(NL_LIFECYCLE_LOCK);
    return has_settings;
}

/* --- Finalize --- */

static void write_report(nl_error *error)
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
    apply(NL_REPORT_IS_WRITTEN);
}

static nestlog_status finalize(nl_ownership_event event)
{
    if (nl_process.is_forked)
        return NESTLOG_OK;
    nl_error error = {0};
    nl_guest guest = enter();
    bool had_owner = nl_has_owner(run.ownership);
    if (!apply(event))
        nl_fail(&error, NESTLOG_ERROR_STATE, "nestlog_finalize has no nestlog_init to pair with");
    else if (had_owner && run.ownership.state == NL_REPORTING)
        write_report(&error);
    leave(&guest);
    return nl_set_error_from(&error);
}

NESTLOG_API nestlog_status nestlog_finalize(void)
{
    return finalize(NL_FINALIZE);
}

void nestlog_private_finalize_all(void)
{
    finalize(NL_FINALIZE_ALL);
}

static void on_mpi_finalize(void)
{
    finalize(NL_FINALIZE_ALL);
    finalize(NL_MPI_ENDS);
}

/* Other libraries, such as HDF5, communicate in hooks of their own. A rank that set theirs before ours and one that set
 * it after would each wait for the other, unless we report before any hook runs. The MPI adapter's hook is the oldest
 * on every rank, so it can wait for its turn. */
static void before_any_hook(void)
{
    if (run.comm.ops && run.ownership.state != NL_OWNED_BY_MPI_ADAPTER && nl_mpi_ops_if_running())
        on_mpi_finalize();
}

/* --- Init --- */

static bool may_take_over(const nl_comm *comm)
{
    if (!nl_has_owner(run.ownership) || run.ownership.state == NL_OWNED_BY_ADAPTER)
        return true;
    if (!comm->ops || !run.comm.ops)
        return comm->ops;
    return comm->size > run.comm.size && comm->ops->holds_all(comm->handle, run.comm.handle);
}

static void take_over(nl_comm comm, nl_ownership_event event, nl_error *error)
{
    if (nl_has_owner(run.ownership))
        nl_comm_free(&run.comm);
    run.comm = comm;
    apply(event);
    if (comm.ops && event != NL_MPI_ADAPTER_TAKES_OVER)
        nl_precede_mpi_finalize(before_any_hook);
    if (comm.ops) /* at every takeover, so that it is newer than the hooks that any of these ranks has set since */
        nl_mpi_check(comm.ops, comm.ops->hook_finalize(on_mpi_finalize), error);

    if (comm.rank == 0)
        nl_settings_read(&run.settings, error);
    nl_comm_broadcast(&comm, &run.settings, sizeof run.settings, error);
    nl_switch(!run.settings.is_off);
    if (run.settings.is_off) {
        nl_debug("recording is off");
        nl_spooling_start(&comm, &run.settings, error); /* which ends an earlier owner's spool */
        return;
    }
    if (comm.rank == 0)
        nl_report_check(&run.settings, error);
    nl_identity_record();
    nl_start_recording(&comm, &run.settings, event != NL_ADAPTER_TAKES_OVER, error);
    nl_spooling_start(&comm, &run.settings, error);
    nl_start_sampling(&comm, &run.settings, error);
}

static void join(nl_ownership_event event, nl_error *error)
{
    if (!nl_has_had_init(run.ownership)) { /* for the file that this rank will have to write by itself */
        nl_settings_read(&run.settings, error);
        nl_identity_record();
    }
    apply(event);
    if (nl_capture_start(true) != NESTLOG_OK)
        nl_fail_memory(error);
}

static nestlog_status init(nl_comm_handle handle, nl_ownership_event if_taking_over, nl_ownership_event if_not)
{
    if (nl_process.is_forked)
        return NESTLOG_OK;
    nl_guest guest = enter();
    nl_error error = {0};
    nl_comm comm;
    if (!nl_comm_set_up(handle, &comm, &error))
        nl_warn("nestlog_init: %s", error.text);  /* and go on alone, so that the run is not lost */
    (void)nl_world_rank(), (void)nl_world_size(); /* while MPI can be asked */

    bool takes_over = nl_comm_lowest_rank(&comm, !may_take_over(&comm), &error) == comm.size;
    if (takes_over)
        take_over(comm, if_taking_over, &error);
    else
        join(if_not, &error);
    nl_comm_agree(&comm, &error);
    if (!takes_over)
        nl_comm_free(&comm);
    leave(&guest);
    return nl_set_error_from(&error);
}

NESTLOG_API nestlog_status nestlog_init(nl_comm_handle handle)
{
    return init(handle, NL_PROGRAM_TAKES_OVER, NL_PROGRAM_JOINS);
}

nestlog_status nestlog_init_with_mpi(void)
{
    const nl_mpi_ops *ops = nl_mpi_ops_find(&(nl_error){0});
    if (!ops)
        return nl_set_error(NESTLOG_ERROR_MPI, "the program has no MPI that this nestlog was built for");
    return init(ops->world(), NL_MPI_ADAPTER_TAKES_OVER, NL_ADAPTER_JOINS);
}

/* A library's constructor may call this with the loader's lock, which an init or a finalize on another thread may be
 * waiting for. That thread sees to the report, so this one gives up. Once MPI has started it does not even try, since
 * the lock may be held through a collective call. */
nestlog_status nestlog_init_without_mpi(void)
{
    if (nl_process.is_forked || nl_mpi_has_started() || !nl_lock_take_within_a_second(NL_LIFECYCLE_LOCK))
        return NESTLOG_OK;
    nl_mpi_ops_find(&(nl_error){0});
    bool is_needed = !nl_mpi_has_started() && !nl_has_owner(run.ownership);
    nestlog_status status = is_needed ? init(0, NL_ADAPTER_TAKES_OVER, NL_ADAPTER_JOINS) : NESTLOG_OK;
    nl_lock_release(NL_LIFECYCLE_LOCK);
    return status;
}

/* --- Exit --- */

static void hint_at_init(void)
{
    const char *outputs = getenv("NESTLOG_OUTPUT");
    if (outputs && *outputs && !nl_outputs_say_none(outputs) && nl_world_rank() == 0)
        nl_warn("NESTLOG_OUTPUT is set, but the program never called nestlog_init, so nothing was written");
}

/* Other ranks may be gone by now, so this never communicates. */
static void report_at_exit(void)
{
    nl_debug("the process is exiting before its report was written");
    bool has_peers =
        nl_world_size() > 1 || (nl_mpi_has_started() && (run.ownership.state == NL_UNOWNED || run.comm.ops));
    nl_error error = {0};
    if (has_peers) {
        nl_report_alone(&run.settings, "the program ended without a collective finalize", &error);
    } else {
        nl_report_write(&run.comm, &run.settings, true, &error);
        nl_spooling_end(&run.comm, &run.settings, &error);
    }
}

/* A destructor runs after the program's own exit handlers, which may be where it finalizes. Another thread may hold the
 * lock in a collective call that will never end, so after a second this goes on without it. */
__attribute__((destructor)) static void on_exit_of_process(void)
{
    if (nl_is_off())
        return;
    nl_spool_set_state(NL_SPOOL_EXITED);
    bool is_locked = nl_lock_take_within_a_second(NL_LIFECYCLE_LOCK);
    if (!nl_is_reported(run.ownership) && nl_capture_has_started()) {
        nl_guest guest = nl_guest_enter();
        if (nl_has_had_init(run.ownership))
            report_at_exit();
        else if (run.ownership.state == NL_NOT_STARTED)
            hint_at_init();
        nl_guest_leave(&guest);
    }
    if (is_locked)
        nl_lock_release(NL_LIFECYCLE_LOCK);
}
