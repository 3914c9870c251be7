#include "viewers/outputs/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "viewers/outputs/viewers.h"

/* With its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Unlike realpath, it also follows a link to a file that is not there yet. */
static bool follow_links(char path[PATH_MAX])
{
    enum { MOST_LINKS = 40 };
    for (int links = 0; links < MOST_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target - 1);
        if (length <= 0)
            return true;
        target[length] = '\0';
        int start = *target == '/' ? 0 : folder_length(path);
        if (snprintf(path + start, (size_t)(PATH_MAX - start), "%s", target) >= PATH_MAX - start)
            return errno = ENAMETOOLONG, false;
    }
    return errno = ELOOP, false;
}

int nl_staging_open(nl_staging *names, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        return errno = EISDIR, -1;
    if (!exists && errno == ENAMETOOLONG)
        return -1;
    snprintf(names->final, sizeof names->final, "%s", path);
    if (!follow_links(names->final))
        return -1;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(names->passing, sizeof names->passing, "%.*s.nestlog-%ld-%ld.part", folder_length(names->final),
             names->final, (long)getpid(), now.tv_nsec);
    int file = open(names->passing, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 && exists)
        fchmod(file, old.st_mode & 0777);
    return file;
}

/* The stamps of the files that this process has written, which it may write again. */
static NL_ARRAY(struct timespec) own_stamps;

static struct timespec *own_stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return NULL;
    NL_EACH (struct timespec, own, own_stamps.items, own_stamps.count)
        if (own->tv_sec == file.st_mtim.tv_sec && own->tv_nsec == file.st_mtim.tv_nsec)
            return own;
    return NULL;
}

static bool is_anothers(const nl_launch *run, const char *path)
{
    return nl_launch_has_written(run, path) && !own_stamp_of(path);
}

/* The file system's own stamp may be a tick behind, or from a server's clock. */
static void stamp(const nl_staging *names)
{
    struct timespec now, *replaced = own_stamp_of(names->final);
    struct stat file;
    clock_gettime(CLOCK_REALTIME, &now);
    utimensat(AT_FDCWD, names->passing, (struct timespec[]){now, now}, 0);
    if (stat(names->passing, &file) != 0)
        return;
    own_stamps.failed = false; /* memory may have come free since */
    if (replaced)
        *replaced = file.st_mtim;
    else
        NL_APPEND(&own_stamps, file.st_mtim);
}

/* Keeps apart two processes that finish at once. It goes on without the lock if the file system has none, or if someone
 * holds it for long. Closing the descriptor lets go. */
static int lock_folder(const char *path)
{
    enum { TRIES = 500, PAUSE_US = 2000 };
    char name[PATH_MAX + 1];
    snprintf(name, sizeof name, "%.*s.", folder_length(path), path);
    int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; folder >= 0 && i < TRIES && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++)
        usleep(PAUSE_US);
    return folder;
}

/* run.xml becomes run.PID.xml, or run.PID-2.xml if a process on another host has that id. */
static void step_aside(char path[PATH_MAX], const nl_launch *run)
{
    char wanted[PATH_MAX];
    memcpy(wanted, path, sizeof wanted);
    const char *extension = nl_extension_of(wanted);
    int stem = (int)(strlen(wanted) - strlen(extension));
    snprintf(path, PATH_MAX, "%.*s.%ld%s", stem, wanted, (long)getpid(), extension);
    for (int attempt = 2; attempt < 100 && is_anothers(run, path); attempt++)
        snprintf(path, PATH_MAX, "%.*s.%ld-%d%s", stem, wanted, (long)getpid(), attempt, extension);
    nl_warn("another process of this run wrote %s, so this one writes %s; %%p in the name is the process id",
            wanted + folder_length(wanted), path + folder_length(path));
}

int nl_staging_finish(nl_staging *names, const nl_launch *run)
{
    int folder = run ? lock_folder(names->final) : -1;
    if (run && is_anothers(run, names->final))
        step_aside(names->final, run);
    stamp(names);
    int cause = rename(names->passing, names->final) == 0 ? 0 : errno;
    if (folder >= 0)
        close(folder);
    return cause;
}
