#include "runtime/per_rank.h"

#include <errno.h>
#include <string.h>

#include "readers/spool/spool_folder.h"
#include "recorder/capture.h"
#include "runtime/endings/endings.h"
#include "runtime/identity.h"
#include "runtime/report.h"
#include "runtime/saves.h"
#include "sampling/sampler.h"
#include "transform/schedule.h"
#include "viewers/outputs/outputs.h"

static struct {
    nl_tally tally;
    bool awaits_mpi_finalize;
} latest;

/* False if there is nothing to write to, or if the rank has left its recording already. */
static bool prepare(const nl_job *job, const nl_settings *settings)
{
    if (nl_outputs_say_none(settings->outputs) || job->is_left_out || nl_endings_are_over())
        return false;
    nl_sampler_collect();
    nl_capture_catch_up();
    nl_saves_plan(job, settings);
    latest.awaits_mpi_finalize = false;
    return true;
}

/* Returns 0 or an errno. */
static int leave_recording(void)
{
    enum { PATIENCE_MS = 60000 };
    if (!nl_saves_lock(PATIENCE_MS))
        return ETIMEDOUT;
    int cause = nl_capture_has_started() ? nl_saves_write(NL_SPOOL_FINISHED, (nl_ending){0}) : ENOMEM;
    nl_saves_unlock();
    return cause;
}

/* Takes note of the set. False if this rank's file is not in it, and it has printed its own tree instead. */
static bool has_left(int cause, const nl_job *job, const nl_settings *settings, nl_error *error)
{
    latest.tally = *nl_saves_tally();
    if (!cause)
        return true;
    nl_warn("rank %d cannot leave its recording in %s: %s", nl_world_rank(), job->folder, strerror(cause));
    nl_fail(error, cause == ENOMEM ? NESTLOG_ERROR_MEMORY : NESTLOG_ERROR_FILE, "cannot write in %.800s: %s",
            job->folder, strerror(cause));
    if (!settings->is_for_site)
        nl_report_to_stderr(settings);
    else if (cause != ETIMEDOUT && *latest.tally.set) /* or every job would add a folder to a disk that is full */
        nl_tally_withdraw(&latest.tally);
    return false;
}

/* False if the outputs do not have all that the set has. */
static bool join(const nl_settings *settings, bool is_complete, nl_error *error)
{
    const nl_job *job = &latest.tally.job;
    nl_recovery recovery;
    nl_error fault = {0};
    nl_spool_options options = {.job = latest.tally.set, .exit_is_finish = is_complete};
    if (!nl_read_spool(&recovery, job->folder, options, &fault))
        nl_warn("cannot join the ranks: %s", fault.text);
    else if (!job->is_bystander || recovery.profile->nodes.count > 1 || recovery.profile->amounts.count)
        nl_report_deliver(settings, recovery.profile, job->first_rank, true, &fault);
    bool is_whole = fault.status == NESTLOG_OK && !recovery.notes.count;
    nl_warn_lines(&recovery.notes);
    nl_recovery_free(&recovery);
    if (fault.status != NESTLOG_OK)
        nl_fail(error, fault.status, "%s", fault.text);
    return is_whole;
}

static void join_if_last(const nl_settings *settings, nl_error *error)
{
    if (!nl_tally_count(&latest.tally) || !nl_tally_close(&latest.tally))
        return;
    if (join(settings, true, error))
        nl_tally_remove(&latest.tally);
    else
        nl_warn("the recordings are kept in %s; " NL_HOW_TO_READ, latest.tally.job.folder);
}

/* Where nothing can tell later whether all ranks came, the user must hear of the folder now. */
static void say_where(const char *mishap)
{
    const nl_job *job = &latest.tally.job;
    if (job->is_for_site || !nl_tally_claim_notice(&latest.tally))
        return;
    if (mishap)
        nl_warn("%s" NL_SO_RANKS_LEAVE "%s" NL_IF_NO_REPORT, mishap, job->folder);
    else if (!job->size)
        nl_warn("the launcher does not say how many ranks there are, so all but the first leave their recordings in "
                "%s; " NL_HOW_TO_READ,
                job->folder);
    else
        nl_warn("the last of %d ranks to end writes the report, from %s; if it never does, " NL_HOW_TO_READ, job->size,
                job->folder);
}

void nl_per_rank_report(const nl_job *job, const nl_settings *settings, const char *mishap, nl_error *error)
{
    if (!prepare(job, settings) || !has_left(leave_recording(), job, settings, error))
        return;
    latest.awaits_mpi_finalize = !mishap && nl_mpi_ops_if_running();
    if (!latest.awaits_mpi_finalize && job->size != 1 && !job->is_bystander)
        say_where(mishap);
    join_if_last(settings, error);
}

/* Ranks that were to meet on disk anyway may all leave a file, however many they are. */
void nl_per_rank_exit(const nl_job *job, const nl_settings *settings)
{
    if (!prepare(job, settings))
        return;
    bool can_all_leave = !job->is_agreed || job->size <= NL_DETAIL_RANKS;
    int cause = nl_endings_exit(can_all_leave);
    if (cause != EEXIST && has_left(cause, job, settings, &(nl_error){0}) && can_all_leave)
        join_if_last(settings, &(nl_error){0});
}

bool nl_per_rank_is_settled(void)
{
    return !latest.awaits_mpi_finalize;
}

void nl_per_rank_settle(const nl_settings *settings)
{
    if (nl_per_rank_is_settled())
        return;
    latest.awaits_mpi_finalize = false;
    if (nl_mpi_ops_if_running()) {
        if (nl_tally_is_open(&latest.tally))
            say_where("the program ended without MPI_Finalize");
    } else if (nl_tally_close(&latest.tally)) {
        if (join(settings, false, &(nl_error){0}) && settings->is_for_site)
            nl_tally_remove(&latest.tally);
        else
            nl_warn("the report is of the ranks that left a recording in %s, which is kept", latest.tally.job.folder);
    }
}
