#include "runtime/spooling.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/lookup.h"
#include "recorder/storage/spool.h"
#include "runtime/identity.h"
#include "runtime/report.h"

static bool has_spool;

/* The time in UTC, down to the millisecond, and a hash of what tells apart two jobs of the same one. */
static void name_job(nl_spool_job *job)
{
    struct {
        struct timespec now;
        long process;
        char host[256];
    } unique = {.process = getpid()};
    clock_gettime(CLOCK_REALTIME, &unique.now);
    gethostname(unique.host, sizeof unique.host);
    uint64_t hash = nl_hash_bytes(NL_HASH_START, &unique, sizeof unique);
    size_t length =
        strftime(job->name, sizeof job->name, "%Y%m%d-%H%M%S", gmtime_r(&unique.now.tv_sec, &(struct tm){0}));
    snprintf(job->name + length, sizeof job->name - length, "-%03ld%06x", unique.now.tv_nsec / 1000000,
             (unsigned)(hash >> 40));
}

static nl_span ranks_of_comm(const nl_comm *comm, nl_ranges *ranges)
{
    nl_span set = {0};
    if (comm->size == 1)
        return nl_ranks_one(ranges, nl_world_rank());
    if (comm->size == nl_world_size()) {
        nl_ranks_extend(ranges, &set, (nl_range){.first = 0, .count = comm->size, .stride = 1});
        return set;
    }
    for (int rank = 0; rank < nl_world_size(); rank++)
        if (comm->ops->translate(comm->ops->world(), rank, comm->handle) >= 0)
            nl_ranks_extend(ranges, &set, (nl_range){.first = rank, .count = 1, .stride = 1});
    return set;
}

static void list_ranks(const nl_comm *comm, nl_spool_job *job)
{
    nl_ranges ranges = {0};
    nl_string text = {0};
    nl_span set = ranks_of_comm(comm, &ranges);
    if (!ranges.failed)
        nl_ranks_format(&text, nl_ranks_in(&ranges, set));
    if (!text.failed && text.count < sizeof job->ranks)
        memcpy(job->ranks, nl_string_text(&text), text.count);
    free(ranges.items);
    free(text.items);
}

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

void nl_spooling_start(const nl_comm *comm, const nl_settings *settings, nl_error *error)
{
    nl_spool_remove();
    has_spool = false;
    if (settings->is_off || !*settings->spool)
        return;
    nl_spool_job job = {.threshold = nl_report_threshold(settings)};
    if (comm->rank == 0) {
        name_job(&job);
        list_ranks(comm, &job);
    }
    nl_comm_broadcast(comm, &job, sizeof job, error);

    int rank = nl_world_rank();
    char path[NL_SETTING_BYTES + 64];
    snprintf(path, sizeof path, "%s/" NL_SPOOL_FILE_NAME, settings->spool, job.name, rank);
    int cause = make_folders(path);
    if (!cause)
        cause = nl_spool_start(path, &job, rank, nl_settings_detail_policy(settings, comm->rank, comm->size, rank));
    has_spool = !cause;
    if (nl_comm_lowest_rank(comm, cause, error) != comm->rank)
        return;
    nl_error fault = {0};
    nl_fail(&fault, cause == ENOMEM ? NESTLOG_ERROR_MEMORY : NESTLOG_ERROR_FILE,
            "cannot spool to %.800s on rank %d: %s; a rank without a spool records in memory", settings->spool, rank,
            strerror(cause));
    nl_warn_of_error(&fault, error);
}

void nl_spooling_end(const nl_comm *comm, const nl_settings *settings, const nl_error *outcome)
{
    if (outcome->status == NESTLOG_OK)
        nl_spool_remove();
    else if (has_spool && comm->rank == 0)
        nl_warn("the spool is kept: nestlog recover %s makes the profile from it", settings->spool);
}
