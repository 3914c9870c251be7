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
#include "base/launch.h"

#define SECOND_NS INT64_C(1000000000)
#define OPEN ".open"
#define CLOSED ".closed"

typedef struct {
    char text[PATH_MAX + 128];
} path;

static path path_of(const nl_tally *tally, const char *ending)
{
    path made;
    snprintf(made.text, sizeof made.text, "%s/%s%s", tally->folder, tally->set, ending);
    return made;
}

static path own_file(const nl_tally *tally)
{
    path made;
    snprintf(made.text, sizeof made.text, "%s/" NL_SPOOL_FILE_NAME, tally->folder, tally->set, tally->rank);
    return made;
}

static bool exists(path file)
{
    return access(file.text, F_OK) == 0;
}

static int create(path file)
{
    return open(file.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* It gets this host's time, since the file system's own stamp may be from a server's clock. */
static bool create_token(path file)
{
    int token = create(file);
    if (token < 0)
        return false;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    futimens(token, (struct timespec[]){now, now});
    close(token);
    return true;
}

static void name_set(nl_tally *tally, const nl_job *job, int number)
{
    snprintf(tally->set, sizeof tally->set, "%.25s-%u", job->shared.name, (unsigned)number % 100000);
}

/* A set that was opened before this time is an earlier job's. */
static int64_t start_of_job_ns(const nl_job *job)
{
    const int64_t greatest_lead_ns = 10 * SECOND_NS;
    if (job->is_agreed)
        return 0;
    int64_t launcher_ns = nl_process_start_ns(nl_launchers_process());
    return nl_is_launched_by_hand() ? NL_MAX(launcher_ns, nl_process_start_ns(getpid()) - greatest_lead_ns)
                                    : launcher_ns;
}

/* The oldest open set that lacks this rank, or else the first that is not in use.  Finished sets leave gaps, so the
 * search goes on past a few. */
static void choose_set(nl_tally *tally, const nl_job *job)
{
    enum { GAPS = 8 };
    int64_t launched_ns = start_of_job_ns(job), oldest_ns = INT64_MAX;
    int first_unused = 0, oldest = 0;
    for (int number = 1, unused = 0; unused < GAPS; number++) {
        name_set(tally, job, number);
        struct stat token;
        if (exists(own_file(tally)) || exists(path_of(tally, CLOSED)))
            continue;
        if (stat(path_of(tally, OPEN).text, &token) != 0) {
            first_unused = unused++ ? first_unused : number;
            continue;
        }
        int64_t opened_ns = token.st_mtim.tv_sec * SECOND_NS + token.st_mtim.tv_nsec;
        int64_t lost_ns = token.st_mtim.tv_nsec ? 0 : SECOND_NS; /* where the file system keeps whole seconds */
        if (opened_ns + lost_ns >= launched_ns && opened_ns < oldest_ns) {
            oldest = number;
            oldest_ns = opened_ns;
        }
    }
    name_set(tally, job, oldest ? oldest : first_unused);
}

/* Another job may remove the folder while it is empty. */
int nl_tally_enter(nl_tally *tally, const nl_job *job)
{
    enum { TRIES = 3 };
    choose_set(tally, job);
    for (int i = 0; i < TRIES; i++) {
        if (mkdir(tally->folder, 0777) != 0 && errno != EEXIST)
            return -1;
        tally->is_first = create_token(path_of(tally, OPEN));
        if (tally->is_first || errno == EEXIST)
            return create(own_file(tally));
    }
    return -1;
}

void nl_tally_withdraw(const nl_tally *tally)
{
    unlink(own_file(tally).text);
}

bool nl_tally_count(const nl_tally *tally, const nl_job *job)
{
    for (int width = 1; width < job->size; width *= 2) {
        int upper_half = job->position / (2 * width) * 2 * width + width;
        char ending[32];
        snprintf(ending, sizeof ending, ".%d.token", upper_half);
        bool has_opponent = upper_half < job->size;
        if (has_opponent && (create_token(path_of(tally, ending)) || errno != EEXIST))
            return false;
    }
    return job->size > 0;
}

bool nl_tally_is_open(const nl_tally *tally)
{
    return exists(own_file(tally)) && exists(path_of(tally, OPEN));
}

bool nl_tally_close(const nl_tally *tally)
{
    return nl_tally_is_open(tally) && rename(path_of(tally, OPEN).text, path_of(tally, CLOSED).text) == 0;
}

void nl_tally_remove(const nl_tally *tally)
{
    DIR *folder = opendir(tally->folder);
    size_t length = strlen(tally->set);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *ending = entry->d_name + length;
        if (strncmp(entry->d_name, tally->set, length) == 0 && *ending == '.' && strcmp(ending, CLOSED) != 0)
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    if (folder)
        closedir(folder);
    unlink(path_of(tally, CLOSED).text);
    rmdir(tally->folder);
}
