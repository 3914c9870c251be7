#include "runtime/owner.h"

#include <string.h>
#include <unistd.h>

#include "base/ancestry.h"
#include "base/debug.h"
#include "base/descriptors.h"
#include "base/site.h"
#include "base/variables.h"
#include "interpose/heap_hooks.h"
#include "recorder/process.h"
#include "recorder/storage/spool.h"
#include "runtime/endings/endings.h"
#include "runtime/endings/watchdog.h"
#include "runtime/identity.h"
#include "runtime/per_rank.h"
#include "runtime/report.h"
#include "runtime/site.h"
#include "runtime/spooling.h"
#include "runtime/start.h"
#include "runtime/workers.h"
#include "sampling/sampler.h"
#include "viewers/outputs/outputs.h"

pid_t nl_check_for_helper(void)
{
    static pid_t found = -1;
    if (found < 0 && (found = nl_recording_ancestor()))
        nl_world_ignore_launcher();
    return found;
}

/* A helper did not ask to be recorded. The process that started it may be reading its output, or have its own file to
 * write under the same name. */
static void read_settings(nl_settings *settings, pid_t helped, nl_error *error)
{
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        nl_stream_spare(stream, helped && !nl_process_shares_file(helped, stream));
    nl_settings_read(settings, error);
    settings->is_for_helper = helped;
    settings->has_parents_outputs =
        helped && nl_process_shares(helped, nl_variable_names[NL_SET_OUTPUT]) && !strstr(settings->outputs, "%p");
}

static void read_sites_settings(nl_settings *settings, nl_error *error)
{
    nl_site_silence();
    nl_settings_read_for_site(settings, error);
}

/* For an init that had no communicator. With %r in the outputs, each rank is meant to have its own. */
static void find_job_by_launcher(nl_owner *owner)
{
    if (strstr(owner->settings.outputs, "%r"))
        nl_job_of_comm(&owner->job, &nl_alone, &owner->settings);
    else
        nl_job_of_world(&owner->job, &owner->settings);
    owner->job.is_bystander = owner->is_bystander && !nl_world_is_learnt();
}

/* A helper may be ended by its parent in the ordinary course of a run. */
static void start_watching(const nl_owner *owner)
{
    const nl_settings *settings = &owner->settings;
    bool wants_profile = !nl_outputs_say_none(settings->outputs) || *settings->spool || settings->watchdog_ns;
    if (settings->is_off || settings->is_for_helper || !wants_profile)
        return;
    nl_endings_arm(&owner->job, settings);
    nl_watchdog_start(&owner->job, settings);
}

static void stop_watching(void)
{
    nl_watchdog_stop();
    nl_endings_disarm();
}

void nl_owner_start(nl_owner *owner, const nl_takeover *takeover, nl_error *error)
{
    const nl_comm *given = &takeover->given, *comm = &owner->comm;
    nl_settings *settings = &owner->settings;
    pid_t helped = given->ops ? 0 : nl_check_for_helper();
    stop_watching();
    owner->comm = takeover->comm;
    owner->is_bystander = false;
    if (settings->is_for_site)
        nl_stream_spare(STDERR_FILENO, false);
    if (takeover->is_for_site)
        read_sites_settings(settings, error);
    else if (comm->rank == 0)
        read_settings(settings, takeover->is_adapter ? helped : 0, error);
    nl_comm_broadcast(comm, settings, sizeof *settings, error);
    nl_switch(!settings->is_off);
    if (settings->is_off) {
        nl_debug("recording is off");
        nl_heap_hooks_stop();
        nl_spooling_start(comm, &owner->job, settings, error); /* which ends an earlier owner's spool */
        return;
    }
    if (comm->ops)
        nl_job_agree(&owner->job, comm, settings, error);
    else if (given->ops)
        nl_job_of_comm(&owner->job, given, settings);
    else
        find_job_by_launcher(owner);
    if (owner->job.position == 0 && !settings->is_for_site)
        nl_report_check(settings, error);
    nl_identity_record(!settings->is_for_site || nl_site_wants_arguments());
    nl_start_recording(comm, &owner->job, settings, !takeover->is_adapter, error);
    if (!takeover->on_first_work)
        nl_spooling_start(comm, &owner->job, settings, error);
    nl_start_sampling(comm, settings, takeover->on_first_work, error);
    if (!settings->is_for_site)
        nl_watch_for_workers(settings);
    if (!takeover->on_first_work)
        start_watching(owner);
    else if (nl_process.shared.has_stacks)
        nl_endings_redirect(NULL);
}

void nl_owner_wake(nl_owner *owner)
{
    nl_sampler_start_thread();
    nl_spooling_start(&nl_alone, &owner->job, &owner->settings, &(nl_error){0});
    start_watching(owner);
}

void nl_owner_learn_of_mpi(nl_owner *owner)
{
    nl_identity_record(true);
    stop_watching();
    find_job_by_launcher(owner);
    start_watching(owner);
}

void nl_owner_resign(void)
{
    stop_watching();
    nl_spool_remove();
}

void nl_owner_report(nl_owner *owner, bool skips_finalize, nl_error *error)
{
    const nl_settings *settings = &owner->settings;
    nl_watchdog_stop();
    if (!owner->given_size) /* MPI may have told the world's size since init */
        find_job_by_launcher(owner);
    /* For a site even a single rank goes by way of a save, which gives up if the disk does not answer. */
    bool is_alone = owner->job.size == 1 && !settings->is_for_site, may_meet = owner->comm.ops && !skips_finalize;
    const nl_comm *comm = may_meet ? &owner->comm : &nl_alone;
    if (is_alone && owner->job.is_bystander)
        nl_debug("there is nothing to report");
    else if (skips_finalize && !is_alone)
        nl_per_rank_exit(&owner->job, settings);
    else if (!may_meet && !is_alone)
        nl_per_rank_report(&owner->job, settings, NULL, error);
    else if (!nl_report_write(comm, settings, true, error))
        nl_per_rank_report(&owner->job, settings, "the merge failed", &(nl_error){0});
    nl_endings_disarm();
    if (is_alone || !skips_finalize) /* else the spool shows where this rank was, beside those that are killed */
        nl_spooling_end(comm, settings, error);
}
