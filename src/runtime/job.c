#include "runtime/job.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/ancestry.h"
#include "base/batch.h"
#include "base/fixed_text.h"
#include "base/launch.h"
#include "base/lookup.h"
#include "base/shared_folder.h"
#include "profile/ranks.h"
#include "runtime/identity.h"
#include "runtime/site.h"
#include "viewers/outputs/outputs.h"

/* The time in UTC, down to the millisecond, and a hash of what tells apart two jobs of the same one. */
static void name_by_time(nl_spool_job *job)
{
    struct {
        struct timespec now;
        long process;
        char host[256];
    } unique = {.process = getpid()};
    clock_gettime(CLOCK_REALTIME, &unique.now);
    gethostname(unique.host, sizeof unique.host);
    uint64_t hash = nl_hash_bytes(NL_HASH_START, &unique, sizeof unique);
    size_t length = strftime(job->name, sizeof job->name, NL_SPOOL_TIME, gmtime_r(&unique.now.tv_sec, &(struct tm){0}));
    snprintf(job->name + length, sizeof job->name - length, "-%03ld%06x", unique.now.tv_nsec / 1000000,
             (unsigned)(hash >> 40));
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return nl_hash_bytes(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* MPICH's launcher puts nothing in the environment that tells its jobs apart, but its processes are given an address.
 */
static void name_by_launcher(nl_job *job)
{
    const int ranks[] = {job->first_rank, job->size};
    uint64_t hash = nl_hash_bytes(NL_HASH_START, ranks, sizeof ranks);
    for (const char *const *variable = nl_job_variables(); *variable; variable++)
        hash = hash_text(hash, getenv(*variable));
    if (!nl_world_is_learnt()) /* then nothing says that different programs belong together */
        hash = hash_text(hash, program_invocation_short_name);
    char address[300];
    nl_process_option(nl_launchers_process(), "--control-port", address, sizeof address);
    snprintf(job->shared.name, sizeof job->shared.name, "0%016llx", (unsigned long long)hash_text(hash, address));
}

static nl_span ranks_of(const nl_job *job, const nl_comm *comm, nl_ranges *ranges)
{
    nl_span set = {0};
    if (job->size == 1)
        return nl_ranks_one(ranges, job->first_rank);
    if (job->size && job->size == nl_world_size())
        nl_ranks_extend(ranges, &set, (nl_range){.first = 0, .count = job->size, .stride = 1});
    else if (comm)
        for (int rank = 0; rank < nl_world_size(); rank++)
            if (comm->ops->translate(comm->ops->world(), rank, comm->handle) >= 0)
                nl_ranks_extend(ranges, &set, (nl_range){.first = rank, .count = 1, .stride = 1});
    return set;
}

/* Without `comm`, the list of a part of the world stays empty. */
static void list_ranks(nl_job *job, const nl_comm *comm)
{
    nl_ranges ranges = {0};
    nl_string text = {0};
    nl_span set = ranks_of(job, comm, &ranges);
    if (!ranges.failed && set.count)
        nl_ranks_format(&text, nl_ranks_in(&ranges, set));
    if (!text.failed && text.count < sizeof job->shared.ranks)
        memcpy(job->shared.ranks, nl_string_text(&text), text.count);
    free(ranges.items);
    free(text.items);
}

/* The bytes of two paths that are the same folders. */
static size_t shared_folders(const char *a, const char *b)
{
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        length = a[i] == '/' ? i + 1 : length;
    return length;
}

/* USER-HASH.spool, in the last folder of the first output that does not depend on the process which writes it. Its stem
 * will not do: many users and launches may have that, and a host may not know the batch job. */
static void name_sites_folder(nl_job *job)
{
    nl_outputs outputs = nl_site_outputs((nl_writer){.process = 1}),
               others = nl_site_outputs((nl_writer){.process = 2});
    nl_string path = {0};
    if (outputs.count && others.count) {
        nl_string_add_bytes(&path, outputs.items->path, shared_folders(outputs.items->path, others.items->path));
        job->fixed_bytes = NL_MIN(outputs.items->fixed_bytes, path.count);
        nl_add_user(&path);
        nl_string_format(&path, "-%016llx" NL_SPOOL_SUFFIX, (unsigned long long)hash_text(getuid(), job->shared.name));
    }
    if (!path.failed && path.count < sizeof job->folder)
        memcpy(job->folder, nl_string_text(&path), path.count);
    job->is_for_site = true;
    free(path.items);
    nl_outputs_free(&outputs);
    nl_outputs_free(&others);
}

/* The first output that is a file gives the stem. `process` stands for %p, and must be the same on all ranks. */
static void name_folder(nl_job *job, const nl_settings *settings, long process)
{
    if (settings->is_for_site) {
        name_sites_folder(job);
        return;
    }
    nl_writer writer = {.rank = job->first_rank, .process = process};
    nl_outputs outputs = nl_outputs_parse(settings->outputs, settings->folder, writer);
    const nl_output *first = nl_outputs_first_file(&outputs);
    char usual[NL_SETTING_BYTES + 16];
    snprintf(usual, sizeof usual, "%s/nestlog", nl_settings_folder(settings));
    if (outputs.failed || !nl_spool_folder_of(job->folder, first ? first->path : usual))
        *job->folder = '\0';
    nl_outputs_free(&outputs);
}

void nl_job_agree(nl_job *job, const nl_comm *comm, const nl_settings *settings, nl_error *error)
{
    *job = (nl_job){.is_agreed = true, .size = comm->size, .first_rank = nl_world_rank()};
    if (comm->rank == 0) {
        name_by_time(&job->shared);
        list_ranks(job, *settings->spool ? comm : NULL);
        name_folder(job, settings, getpid());
    }
    nl_comm_broadcast(comm, job, sizeof *job, error);
    job->position = comm->rank;
}

/* One process reads the files of all ranks, while the job waits. The stride is odd, so that it does not pick the same
 * core of every host. */
static void keep_sample_of_ranks(nl_job *job)
{
    enum { MOST_RANKS = 1024 };
    int stride = (job->size + MOST_RANKS - 1) / MOST_RANKS | 1;
    job->is_left_out = job->position % stride;
    job->position /= stride;
    job->size = (job->size + stride - 1) / stride;
}

void nl_job_of_comm(nl_job *job, const nl_comm *given, const nl_settings *settings)
{
    if (given->size == 1) {
        nl_job_agree(job, &nl_alone, settings, &(nl_error){0});
        return;
    }
    *job = (nl_job){.position = given->rank,
                    .size = given->size,
                    .first_rank = given->ops ? given->ops->translate(given->handle, 0, given->ops->world()) : 0};
    name_by_launcher(job);
    list_ranks(job, NULL);
    name_folder(job, settings, 0);
    if (settings->is_for_site)
        keep_sample_of_ranks(job);
}

void nl_job_of_world(nl_job *job, const nl_settings *settings)
{
    nl_job_of_comm(job, &(nl_comm){.rank = nl_world_rank(), .size = nl_world_size()}, settings);
}

int nl_job_make_folder(const nl_job *job)
{
    if (job->is_for_site) {
        nl_fixed_text path = {0};
        nl_fixed_add(&path, job->folder);
        nl_fixed_add(&path, "/");
        return nl_make_private_folders(path.text, job->fixed_bytes);
    }
    if (nl_find_planted_link(job->folder, NL_AMONG_COLLEAGUES))
        return EACCES;
    return mkdir(job->folder, 0777) == 0 || errno == EEXIST ? 0 : errno;
}
