/* Init, finalize and exit: each is an event for ownership.c, and then does what the new state asks for. These calls
 * serve every family of MPI, so they take an nl_comm_handle where nestlog.h has an MPI_Comm. */
#include "runtime/lifecycle.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/ancestry.h"
#include "base/debug.h"
#include "base/guest.h"
#include "base/own_stack.h"
#include "base/private_api.h"
#include "base/switch.h"
#include "interpose/file_hooks.h"
#include "interpose/heap_hooks.h"
#include "nestlog/adapter.h"
#include "recorder/capture.h"
#include "recorder/last_error.h"
#include "recorder/process.h"
#include "recorder/storage/spool.h"
#include "runtime/deadline.h"
#include "runtime/endings/endings.h"
#include "runtime/endings/signals.h"
#include "runtime/identity.h"
#include "runtime/lifecycle_lock.h"
#include "runtime/mpi_finalize.h"
#include "runtime/owner.h"
#include "runtime/ownership.h"
#include "runtime/per_rank.h"
#include "runtime/site.h"
#include "runtime/worker_reports.h"
#include "runtime/workers.h"
#include "runtime/wrapper.h"
#include "sampling/first_work.h"
#include "sampling/sampler.h"
#include "viewers/outputs/outputs.h"

/* Changed under NL_LIFECYCLE_LOCK, since an adapter may start the recording from any thread. After the first init, only
 * the program's collective calls change it, so those may read it without the lock. */
static struct {
    nl_ownership ownership;
    nl_owner owner;
} run;

static atomic_bool has_begun_init, is_reported; /* for those that must not take the lock */

static atomic_bool is_dormant; /* only stacks have started the recording, and the process has yet to do some work */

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
    if (nl_has_owner(run.ownership) && run.owner.given_size)
        nl_debug("%s, on a communicator of size %d; open inits: %d", text, run.owner.given_size,
                 run.ownership.open_inits);
    else if (text)
        nl_debug("%s; open inits: %d", text, run.ownership.open_inits);
}

static bool apply(nl_ownership_event event)
{
    assert(nl_lock_is_held(NL_LIFECYCLE_LOCK));
    nl_ownership before = run.ownership;
    bool is_allowed = nl_ownership_apply(&run.ownership, event);
    is_reported = nl_is_reported(run.ownership);
    if (run.ownership.state != before.state || run.ownership.open_inits != before.open_inits)
        describe_state();
    return is_allowed;
}

const nl_settings *nl_owners_settings(void)
{
    return &run.owner.settings;
}

bool nl_lifecycle_begin_view(nl_settings *settings)
{
    nl_lock_take(NL_LIFECYCLE_LOCK);
    apply(NL_VIEW);
    bool has_settings = nl_has_had_init(run.ownership) && !run.owner.settings.is_for_site;
    if (has_settings)
        *settings = run.owner.settings;
    nl_lock_release(NL_LIFECYCLE_LOCK);
    return has_settings;
}

/* --- Finalize --- */

static void write_report(nl_error *error)
{
    nl_spool_set_state(NL_SPOOL_FINALIZING);
    if (!run.owner.settings.is_off)
        nl_owner_report(&run.owner, false, error);
    nl_sampler_set(0, NULL);
    nl_heap_hooks_stop();
    if (!run.owner.settings.is_off && nl_has_workers_to_report()) /* the process may yet end by a signal */
        nl_report_workers(&run.owner.settings, false);
    nl_file_hooks_set(false);
    nl_capture_close_files();
    nl_comm_free(&run.owner.comm);
    apply(NL_REPORT_IS_WRITTEN);
}

/* An init or a finalize. */
typedef struct {
    nl_ownership_event event, if_not_taking_over;
    nl_comm_handle handle;
    void (*on_first_work)(void);
    bool is_for_site;
    nestlog_status status;
} request;

static nestlog_status carry_out(void (*serve)(void *), request asked)
{
    bool is_finalize = asked.event == NL_FINALIZE || asked.event == NL_FINALIZE_ALL || asked.event == NL_MPI_ENDS;
    if (nl_is_for_workers() && !is_finalize)
        nl_worker_start();
    else if (!nl_is_for_workers() && !nl_process.is_retired)
        nl_call_with_room(serve, &asked);
    return asked.status;
}

static void finalize(void *context)
{
    request *asked = context;
    nl_error error = {0};
    nl_guest guest = nl_lifecycle_enter();
    bool had_owner = nl_has_owner(run.ownership);
    if (!apply(asked->event))
        nl_fail(&error, NESTLOG_ERROR_STATE, "nestlog_finalize has no nestlog_init to pair with");
    else if (had_owner && run.ownership.state == NL_REPORTING)
        write_report(&error);
    nl_lifecycle_leave(&guest);
    asked->status = nl_set_error_from(&error);
}

NESTLOG_API nestlog_status nestlog_finalize(void)
{
    return carry_out(finalize, (request){.event = NL_FINALIZE});
}

void nestlog_private_finalize_all(void)
{
    carry_out(finalize, (request){.event = NL_FINALIZE_ALL});
}

static void on_mpi_finalize(void)
{
    nestlog_private_finalize_all();
    carry_out(finalize, (request){.event = NL_MPI_ENDS});
}

/* Other libraries, such as HDF5, communicate in hooks of their own. A rank that set theirs before ours and one that set
 * it after would each wait for the other, unless we report before any hook runs. The MPI adapter's hook is the oldest
 * on every rank, so it can wait for its turn. */
static void before_any_hook(void)
{
    if (run.owner.comm.ops && run.ownership.state != NL_OWNED_BY_MPI_ADAPTER && nl_mpi_ops_if_running())
        on_mpi_finalize();
}

bool nestlog_private_will_meet(void)
{
    return run.owner.comm.ops && !nl_is_off() && !nl_process.is_forked;
}

void nestlog_private_meet(void)
{
    run.owner.comm.ops->barrier(run.owner.comm.handle);
}

/* --- Init --- */

static bool may_take_over(const nl_takeover *wanted)
{
    const nl_comm *given = &wanted->given, *held = &run.owner.comm;
    if (wanted->is_for_site)
        return !nl_has_had_init(run.ownership);
    if (!nl_has_owner(run.ownership) || run.ownership.state == NL_OWNED_BY_ADAPTER || run.owner.settings.is_for_site)
        return true;
    if (!given->ops || given->size <= run.owner.given_size)
        return false;
    return !held->ops || given->ops->holds_all(given->handle, held->handle);
}

static void take_over(const nl_takeover *wanted, nl_ownership_event event, nl_error *error)
{
    const nl_mpi_ops *ops = wanted->given.ops;
    if (nl_has_owner(run.ownership))
        nl_comm_free(&run.owner.comm);
    run.owner.given_size = ops ? wanted->given.size : 0;
    apply(event);
    if (wanted->comm.ops && event != NL_MPI_ADAPTER_TAKES_OVER)
        nl_precede_mpi_finalize(before_any_hook);
    if (ops) /* at every takeover, so that it is newer than the hooks that any of these ranks has set since */
        nl_mpi_check(ops, ops->hook_finalize(on_mpi_finalize), error);
    is_dormant = false;
    nl_owner_start(&run.owner, wanted, error);
    is_dormant = nl_is_only_sampled = wanted->on_first_work;
}

static void join(nl_ownership_event event, nl_error *error)
{
    if (!nl_has_had_init(run.ownership)) { /* for the recording that this rank will have to leave by itself */
        nl_settings_read(&run.owner.settings, error);
        nl_identity_record(true);
    }
    apply(event);
    if (nl_capture_start(true) != NESTLOG_OK)
        nl_fail_memory(error);
}

/* After a failure it goes on alone, so that the run is not lost. Only the MPI adapter's init has a deadline: the
 * program knows that all ranks make its own, and they may come to it at any time. */
static void find_ranks(const request *asked, nl_takeover *wanted, nl_error *error)
{
    bool may_be_alone = asked->event == NL_MPI_ADAPTER_TAKES_OVER;
    bool is_good = nl_comm_look_at(asked->handle, &wanted->given, error);
    wanted->comm = nl_alone;
    if (!wanted->is_adapter)
        nl_world_learn();
    if (is_good && !nl_is_per_rank() && !wanted->is_for_site) {
        nl_deadline deadline;
        nl_deadline_set(&deadline, may_be_alone ? &wanted->given : &nl_alone);
        is_good = nl_comm_set_up(&wanted->given, may_be_alone, &wanted->comm, error);
        nl_deadline_meet(&deadline);
    }
    if (is_good)
        return;
    nl_warn("nestlog_init: %s", error->text);
    wanted->given = nl_alone;
}

static void init(void *context)
{
    request *asked = context;
    if (!asked->is_for_site)
        has_begun_init = true;
    nl_guest guest = nl_lifecycle_enter();
    nl_error error = {0};
    nl_takeover wanted = {.is_adapter = asked->event == NL_ADAPTER_TAKES_OVER,
                          .is_for_site = asked->is_for_site,
                          .on_first_work = asked->on_first_work};
    find_ranks(asked, &wanted, &error);
    bool takes_over = nl_comm_lowest_rank(&wanted.comm, !may_take_over(&wanted), &error) == wanted.comm.size;
    if (takes_over)
        take_over(&wanted, asked->event, &error);
    else
        join(asked->if_not_taking_over, &error);
    if (!nl_is_only_sampled && !nl_is_off() && !asked->is_for_site)
        nl_show_recording_to_helpers();
    nl_comm_agree(&wanted.comm, &error);
    if (!takes_over)
        nl_comm_free(&wanted.comm);
    nl_lifecycle_leave(&guest);
    asked->status = nl_set_error_from(&error);
}

NESTLOG_API nestlog_status nestlog_init(nl_comm_handle handle)
{
    return carry_out(
        init, (request){.handle = handle, .event = NL_PROGRAM_TAKES_OVER, .if_not_taking_over = NL_PROGRAM_JOINS});
}

static nestlog_status init_for_mpi_adapter(bool is_for_site)
{
    const nl_mpi_ops *ops = nl_mpi_ops_find(&(nl_error){0});
    if (!ops)
        return nl_set_error(NESTLOG_ERROR_MPI, "the program has no MPI that this nestlog was built for");
    return carry_out(init, (request){.handle = ops->world(),
                                     .event = NL_MPI_ADAPTER_TAKES_OVER,
                                     .if_not_taking_over = NL_ADAPTER_JOINS,
                                     .is_for_site = is_for_site});
}

nestlog_status nestlog_init_with_mpi(void)
{
    return init_for_mpi_adapter(false);
}

nestlog_status nestlog_private_init_for_site(void)
{
    nl_site_watch();
    return init_for_mpi_adapter(true);
}

/* A library's constructor may call this with the loader's lock, which an init on another thread may be waiting for; and
 * an init may hold ours through a collective call. That thread sees to the report, so this one does not wait for it. It
 * asks MPI nothing that another thread's MPI_Init could disturb. */
static nestlog_status init_for_adapter(void (*on_first_work)(void))
{
    request asked = {
        .event = NL_ADAPTER_TAKES_OVER, .if_not_taking_over = NL_ADAPTER_JOINS, .on_first_work = on_first_work};
    if (nl_is_for_workers())
        return carry_out(init, asked);
    if (has_begun_init || !nl_lock_take_within_a_second(NL_LIFECYCLE_LOCK))
        return NESTLOG_OK;
    nestlog_status status = has_begun_init ? NESTLOG_OK : carry_out(init, asked);
    nl_lock_release(NL_LIFECYCLE_LOCK);
    return status;
}

static void wake(void *unused)
{
    (void)unused;
    nl_guest guest = nl_guest_enter();
    if (is_dormant && run.ownership.state == NL_OWNED_BY_ADAPTER) {
        is_dormant = false;
        nl_owner_wake(&run.owner);
    }
    nl_guest_leave(&guest);
}

void nestlog_private_wake(void)
{
    if (!is_dormant || nl_process.is_forked || nl_is_starting_first_work() ||
        !nl_lock_take_within_a_second(NL_LIFECYCLE_LOCK))
        return;
    nl_call_with_room(wake, NULL);
    nl_lock_release(NL_LIFECYCLE_LOCK);
}

void nestlog_private_init_for_stacks(char **arguments)
{
    init_for_adapter(nestlog_private_wake);
    nl_wrapper_note_start(arguments);
    if (!nl_awaits_first_work() && nl_settings_record_by_themselves(&run.owner.settings))
        nestlog_private_wake();
}

nestlog_status nestlog_init_without_mpi(void)
{
    if (nl_is_only_sampled && !nl_process.is_forked && atomic_exchange(&nl_is_only_sampled, false)) {
        nl_show_recording_to_helpers();
        nestlog_private_wake();
    }
    if (run.owner.is_bystander)
        run.owner.is_bystander = false;
    return init_for_adapter(NULL);
}

void nestlog_private_join_ranks(void)
{
    static bool has_hook;
    if (nl_process.is_forked || nl_is_for_workers() || syscall(SYS_gettid) != getpid() ||
        !nl_lock_take_within_a_second(NL_LIFECYCLE_LOCK))
        return;
    nl_mpi_ops_find(&(nl_error){0});
    nl_world_learn();
    nl_check_for_helper();
    if (nl_world_size() != 1 && !has_begun_init) {
        init_for_adapter(NULL);
        run.owner.is_bystander = true;
    }
    const nl_mpi_ops *ops = nl_mpi_ops_if_running();
    if (ops && !has_hook && nl_world_size() != 1 && run.ownership.state == NL_OWNED_BY_ADAPTER) {
        has_hook = ops->hook_finalize(on_mpi_finalize) == 0;
        nl_owner_learn_of_mpi(&run.owner);
    }
    nl_lock_release(NL_LIFECYCLE_LOCK);
}

/* --- Exit --- */

static void hint_at_init(void)
{
    const char *outputs = getenv("NESTLOG_OUTPUT");
    if (outputs && *outputs && !nl_outputs_say_none(outputs) && nl_world_rank() == 0)
        nl_warn("NESTLOG_OUTPUT is set, but the program never called nestlog_init, so nothing was written");
}

/* Other ranks may be gone by now, so this never communicates. */
static void report_early(void)
{
    nl_debug("the process is ending before its report was written");
    bool meant_to_meet = run.owner.comm.ops || run.ownership.state == NL_UNOWNED || nl_mpi_ops_if_running();
    bool has_worked = !atomic_exchange(&is_dormant, false);
    if (nl_is_wrapper(has_worked)) {
        nl_owner_resign();
        nl_wrapper_explain_silence();
    } else {
        nl_owner_report(&run.owner, meant_to_meet, &(nl_error){0});
    }
    if (!run.owner.comm.ops) /* else it must still meet the others, should it live to finalize */
        nl_ownership_apply(&run.ownership, NL_PROCESS_ENDS);
}

/* Another thread may hold the lock in a collective call that will never end, so after a second this goes on without it.
 */
static void end_process(void *unused)
{
    (void)unused;
    bool is_locked = nl_lock_take_within_a_second(NL_LIFECYCLE_LOCK);
    nl_guest guest = nl_guest_enter();
    if (nl_is_reported(run.ownership))
        nl_per_rank_settle(&run.owner.settings);
    else if (nl_has_had_init(run.ownership))
        report_early();
    else if (run.ownership.state == NL_NOT_STARTED)
        hint_at_init();
    nl_guest_leave(&guest);
    if (is_locked)
        nl_lock_release(NL_LIFECYCLE_LOCK);
}

static void report_workers(void *unused)
{
    (void)unused;
    nl_guest guest = nl_guest_enter();
    nl_report_workers(nl_has_had_init(run.ownership) ? &run.owner.settings : NULL, true);
    nl_guest_leave(&guest);
}

/* A destructor runs after the program's own exit handlers, which may be where it finalizes. An exit may come from a
 * signal handler, so with nothing left to do this does not even allocate. */
__attribute__((destructor)) static void on_exit_of_process(void)
{
    if (nl_is_off())
        return;
    if (nl_is_for_workers()) {
        nl_worker_end();
        return;
    }
    bool is_done = nl_endings_exit_in_haste();
    nl_spool_set_state(NL_SPOOL_EXITED);
    if (!is_done && nl_capture_has_started() && !(is_reported && nl_per_rank_is_settled()))
        nl_call_with_room(end_process, NULL);
    if (!is_done && nl_has_workers_to_report())
        nl_call_with_room(report_workers, NULL);
    nl_signals_give_way();
}
