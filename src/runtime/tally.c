#include "runtime/tally.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/ancestry.h"
#include "base/descriptors.h"
#include "base/launch.h"
#include "base/nanoseconds.h"
#include "runtime/identity.h"

#define OPEN ".open"
#define CLOSED ".closed"
#define ARRIVALS ".arrivals"

/* A script that numbers the ranks itself may have run earlier jobs, so its own start is too early. */
static int64_t start_of_job_ns(void)
{
    const int64_t greatest_lead_ns = 10 * NL_SECOND_NS;
    int64_t launcher_ns = nl_process_start_ns(nl_launchers_process());
    return nl_is_launched_by_hand() ? NL_MAX(launcher_ns, nl_process_start_ns(getpid()) - greatest_lead_ns)
                                    : launcher_ns;
}

void nl_tally_prepare(nl_tally *tally, const nl_job *job)
{
    *tally = (nl_tally){.job = *job, .rank = nl_world_rank(), .launched_ns = job->is_agreed ? 0 : start_of_job_ns()};
}

static nl_fixed_text path_of(const nl_tally *tally, const char *suffix)
{
    nl_fixed_text path = {0};
    nl_fixed_add(&path, tally->job.folder);
    nl_fixed_add(&path, "/");
    nl_fixed_add(&path, tally->set);
    nl_fixed_add(&path, suffix);
    return path;
}

nl_fixed_text nl_tally_own_file(const nl_tally *tally, const char *suffix)
{
    nl_fixed_text path = path_of(tally, NL_SPOOL_INFIX);
    nl_fixed_add_number(&path, (uint64_t)tally->rank);
    nl_fixed_add(&path, NL_SPOOL_SUFFIX);
    nl_fixed_add(&path, suffix);
    return path;
}

static bool exists(nl_fixed_text path)
{
    return access(path.text, F_OK) == 0;
}

/* It gets this host's time, since the file system's own stamp may be from a server's clock. Returns 0 or an errno. */
static int create_token(const nl_tally *tally, nl_fixed_text path)
{
    int token = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, nl_job_file_mode(&tally->job));
    if (token < 0)
        return errno;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    futimens(token, (struct timespec[]){now, now});
    close(token);
    return 0;
}

static void name_set(nl_tally *tally, int number)
{
    nl_fixed_text name = {0};
    nl_fixed_add(&name, tally->job.shared.name);
    nl_fixed_add(&name, "-");
    nl_fixed_add_number(&name, (uint64_t)number % 100000);
    memcpy(tally->set, name.text, sizeof tally->set - 1);
}

/* The oldest open set that lacks this rank, or else the first that is not in use. Finished sets leave gaps, so the
 * search goes on past a few. It tries the names on a copy, since a signal handler may use the original meanwhile. */
static int choose_set(nl_tally trial)
{
    enum { GAPS = 8 };
    int64_t oldest_ns = INT64_MAX;
    int first_unused = 0, oldest = 0;
    for (int number = 1, unused = 0; unused < GAPS; number++) {
        name_set(&trial, number);
        struct stat token;
        if (exists(nl_tally_own_file(&trial, "")) || exists(path_of(&trial, CLOSED)))
            continue;
        if (stat(path_of(&trial, OPEN).text, &token) != 0) {
            if (unused++ == 0)
                first_unused = number;
            continue;
        }
        int64_t opened_ns = nl_timespec_ns(token.st_mtim);
        int64_t lost_ns = token.st_mtim.tv_nsec ? 0 : NL_SECOND_NS; /* where the file system keeps whole seconds */
        if (opened_ns + lost_ns >= trial.launched_ns && opened_ns < oldest_ns) {
            oldest = number;
            oldest_ns = opened_ns;
        }
    }
    return oldest ? oldest : first_unused;
}

/* Another job may remove the folder while it is empty. */
int nl_tally_enter(nl_tally *tally)
{
    enum { TRIES = 3 };
    if (!*tally->job.folder)
        return ENOMEM;
    int cause = ENOENT;
    for (int i = 0; cause == ENOENT && i < TRIES; i++) {
        if ((cause = nl_job_make_folder(&tally->job)))
            continue;
        if (!*tally->set)
            name_set(tally, tally->job.is_agreed ? 1 : choose_set(*tally));
        cause = create_token(tally, path_of(tally, OPEN));
    }
    return cause == EEXIST ? 0 : cause;
}

int nl_tally_claim(const nl_tally *tally, const char *purpose, int number)
{
    nl_fixed_text path = path_of(tally, ".");
    nl_fixed_add(&path, purpose);
    nl_fixed_add(&path, "-");
    nl_fixed_add_number(&path, (uint64_t)number);
    return create_token(tally, path);
}

bool nl_tally_claim_notice(const nl_tally *tally)
{
    return nl_tally_claim(tally, "notice", 1) == 0;
}

void nl_tally_mark_arrival(const nl_tally *tally)
{
    int file = open(path_of(tally, ARRIVALS).text, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC,
                    nl_job_file_mode(&tally->job));
    if (file >= 0) {
        nl_write_all(file, ".", 1, NL_FOR_EVER);
        close(file);
    }
}

/* NFS asks its server for the size only when the file is opened. */
int nl_tally_arrivals(const nl_tally *tally)
{
    int file = open(path_of(tally, ARRIVALS).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    off_t size = lseek(file, 0, SEEK_END);
    close(file);
    return (int)size;
}

bool nl_tally_count(const nl_tally *tally)
{
    const nl_job *job = &tally->job;
    for (int width = 1; width < job->size; width *= 2) {
        int upper_half = job->position / (2 * width) * 2 * width + width;
        bool has_opponent = upper_half < job->size;
        if (has_opponent && nl_tally_claim(tally, "count", upper_half) != EEXIST)
            return false;
    }
    return job->size > 0;
}

bool nl_tally_is_open(const nl_tally *tally)
{
    return exists(nl_tally_own_file(tally, "")) && exists(path_of(tally, OPEN));
}

bool nl_tally_close(const nl_tally *tally)
{
    return nl_tally_is_open(tally) && rename(path_of(tally, OPEN).text, path_of(tally, CLOSED).text) == 0;
}

/* The name of the set's next file in the folder, which may be NULL; or NULL at the end. */
static const char *next_file(const nl_tally *tally, DIR *folder)
{
    size_t length = strlen(tally->set);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strncmp(entry->d_name, tally->set, length) == 0 && entry->d_name[length] == '.')
            return entry->d_name;
    return NULL;
}

void nl_tally_remove(const nl_tally *tally)
{
    DIR *folder = opendir(tally->job.folder);
    for (const char *name; (name = next_file(tally, folder));)
        if (!strstr(name, CLOSED))
            unlinkat(dirfd(folder), name, 0);
    if (folder)
        closedir(folder);
    unlink(path_of(tally, CLOSED).text);
    rmdir(tally->job.folder);
}

void nl_tally_withdraw(const nl_tally *tally)
{
    unlink(nl_tally_own_file(tally, "").text);
    unlink(nl_tally_own_file(tally, NL_SPOOL_PART).text);
    DIR *folder = opendir(tally->job.folder);
    const char *name;
    while ((name = next_file(tally, folder)) && !strstr(name, NL_SPOOL_INFIX))
        continue;
    if (folder && !name)
        nl_tally_remove(tally);
    if (folder)
        closedir(folder);
}
