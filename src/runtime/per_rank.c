#include "runtime/per_rank.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "readers/spool/spool_folder.h"
#include "recorder/capture.h"
#include "recorder/storage/spool.h"
#include "runtime/identity.h"
#include "runtime/report.h"
#include "runtime/tally.h"
#include "sampling/sampler.h"
#include "viewers/outputs/outputs.h"

#define HOW_TO_READ "nestlog show reads that folder"

static struct {
    nl_tally tally;
    int first_rank;
    bool is_bystander, awaits_mpi_finalize;
} latest;

/* The first output that is a file gives the stem. It must be the same on all ranks, so no process has an id in it. */
static int name_folder(nl_tally *tally, const nl_job *job, const nl_settings *settings)
{
    nl_outputs outputs = nl_outputs_parse(settings->outputs, settings->folder, (nl_writer){.rank = job->first_rank});
    const nl_output *first = nl_outputs_first_file(&outputs);
    int length = first ? snprintf(tally->folder, PATH_MAX, "%.*s" NL_SPOOL_SUFFIX,
                                  (int)(nl_extension_of(first->path) - first->path), first->path)
                       : snprintf(tally->folder, PATH_MAX, "%s/nestlog" NL_SPOOL_SUFFIX,
                                  *settings->folder ? settings->folder : ".");
    int cause = outputs.failed ? ENOMEM : length >= PATH_MAX ? ENAMETOOLONG : 0;
    nl_outputs_free(&outputs);
    return cause;
}

/* Returns 0 or an errno. */
static int leave_recording(nl_tally *tally, const nl_job *job, const nl_settings *settings)
{
    *tally = (nl_tally){.rank = nl_world_rank()};
    nl_sampler_collect();
    nl_capture_catch_up();
    int cause = nl_capture_has_started() ? name_folder(tally, job, settings) : ENOMEM;
    int file = cause ? -1 : nl_tally_enter(tally, job);
    if (file < 0)
        return cause ? cause : errno;
    nl_spool_job named = job->shared;
    memcpy(named.name, tally->set, sizeof named.name);
    named.threshold = nl_report_threshold(settings);
    cause = nl_spool_save(file, &named, tally->rank,
                          nl_settings_detail_policy(settings, job->position, job->size, tally->rank));
    if (close(file) != 0 && !cause)
        cause = errno;
    if (cause)
        nl_tally_withdraw(tally);
    return cause;
}

/* False if the outputs do not have all that the set has. */
static bool join(const nl_settings *settings, nl_error *error)
{
    nl_recovery recovery;
    nl_error fault = {0};
    if (!nl_read_spool(&recovery, latest.tally.folder, latest.tally.set, true, &fault))
        nl_warn("cannot join the ranks: %s", fault.text);
    else if (!latest.is_bystander || recovery.profile->nodes.count > 1 || recovery.profile->amounts.count)
        nl_report_deliver(settings, recovery.profile, latest.first_rank, true, &fault);
    bool is_whole = fault.status == NESTLOG_OK && !recovery.notes.count;
    nl_warn_lines(&recovery.notes);
    nl_recovery_free(&recovery);
    if (fault.status != NESTLOG_OK)
        nl_fail(error, fault.status, "%s", fault.text);
    return is_whole;
}

/* Where nothing can tell later whether all ranks came, the user must hear of the folder now. */
static void say_where(const nl_job *job, const char *mishap)
{
    const char *folder = latest.tally.folder;
    if (mishap)
        nl_warn("%s, so ranks leave their recordings in %s; if no report follows, " HOW_TO_READ, mishap, folder);
    else if (!job->size)
        nl_warn("the launcher does not say how many ranks there are, so all but the first leave their recordings in "
                "%s; " HOW_TO_READ,
                folder);
    else
        nl_warn("the last of %d ranks to end writes the report, from %s; if it never does, " HOW_TO_READ, job->size,
                folder);
}

void nl_per_rank_report(const nl_job *job, const nl_settings *settings, const char *mishap, nl_error *error)
{
    if (nl_outputs_say_none(settings->outputs))
        return;
    latest.first_rank = job->first_rank;
    latest.is_bystander = job->is_bystander;
    latest.awaits_mpi_finalize = false;
    int cause = leave_recording(&latest.tally, job, settings);
    if (cause) {
        nl_warn("rank %d cannot leave its recording in %s: %s", nl_world_rank(), latest.tally.folder, strerror(cause));
        nl_fail(error, cause == ENOMEM ? NESTLOG_ERROR_MEMORY : NESTLOG_ERROR_FILE, "cannot write in %.800s: %s",
                latest.tally.folder, strerror(cause));
        nl_report_to_stderr(settings);
        return;
    }
    latest.awaits_mpi_finalize = !mishap && nl_mpi_ops_if_running();
    if (latest.tally.is_first && !latest.awaits_mpi_finalize && job->size != 1 && !job->is_bystander)
        say_where(job, mishap);
    if (!nl_tally_count(&latest.tally, job) || !nl_tally_close(&latest.tally))
        return;
    if (join(settings, error))
        nl_tally_remove(&latest.tally);
    else
        nl_warn("the recordings are kept in %s; " HOW_TO_READ, latest.tally.folder);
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
        if (latest.tally.is_first && nl_tally_is_open(&latest.tally))
            say_where(NULL, "the program ended without MPI_Finalize");
    } else if (nl_tally_close(&latest.tally)) {
        join(settings, &(nl_error){0});
        nl_warn("the report is of the ranks that left a recording in %s, which is kept", latest.tally.folder);
    }
}
