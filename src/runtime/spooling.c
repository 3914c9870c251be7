#include "runtime/spooling.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/nanoseconds.h"
#include "recorder/storage/spool.h"
#include "runtime/identity.h"
#include "runtime/report.h"

static bool has_spool;

/* Those above the file at `path`. Every rank does, since the disk may be its node's own. Returns 0 or an errno. */
static int make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        int cause = access(path, F_OK) == 0 || mkdir(path, 0777) == 0 ? 0 : errno;
        *slash = '/';
        if (cause && cause != EEXIST)
            return cause;
    }
    return 0;
}

/* A job that goes by its launcher's name may find a file of an earlier one there. Returns 0 or an errno. */
static int start_file(const nl_job *job, const nl_settings *settings)
{
    enum { MOST_EARLIER = 100 };
    nl_spool_job named = job->shared;
    named.threshold = nl_report_threshold(settings);
    int rank = nl_world_rank(), cause = EEXIST;
    nl_detail_policy policy = nl_settings_detail_policy(settings, job->position, job->size, rank);
    for (int earlier = 0; cause == EEXIST && earlier < MOST_EARLIER; earlier++) {
        char path[NL_SETTING_BYTES + 64];
        if (earlier)
            snprintf(named.name, sizeof named.name, "%.27s-0%d", job->shared.name, earlier);
        snprintf(path, sizeof path, "%s/" NL_SPOOL_FILE_NAME, settings->spool, named.name, rank);
        if (!(cause = make_folders(path)))
            cause = nl_spool_start(path, &named, rank, policy, NL_SECOND_NS);
    }
    return cause;
}

void nl_spooling_start(const nl_comm *comm, const nl_job *job, const nl_settings *settings, nl_error *error)
{
    nl_spool_remove();
    has_spool = false;
    if (settings->is_off || !*settings->spool)
        return;
    int cause = start_file(job, settings);
    has_spool = !cause;
    if (nl_comm_lowest_rank(comm, cause, error) != comm->rank)
        return;
    nl_error fault = {0};
    nl_fail(&fault, cause == ENOMEM ? NESTLOG_ERROR_MEMORY : NESTLOG_ERROR_FILE,
            "cannot spool to %.800s on rank %d: %s; a rank without a spool records in memory", settings->spool,
            nl_world_rank(), strerror(cause));
    nl_warn_of_error(&fault, error);
}

void nl_spooling_end(const nl_comm *comm, const nl_settings *settings, const nl_error *outcome)
{
    if (outcome->status == NESTLOG_OK)
        nl_spool_remove();
    else if (has_spool && comm->rank == 0)
        nl_warn("the spool is kept: nestlog recover %s makes the profile from it", settings->spool);
}
