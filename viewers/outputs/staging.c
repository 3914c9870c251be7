#include "viewers/outputs/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/error.h"
#include "base/shared_folder.h"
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
        size_t planted = nl_find_planted_link(path, NL_AMONG_COLLEAGUES);
        if (planted && path[planted])
            return errno = EMLINK, false;
        if (planted)
            return true;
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

static int create_passing(nl_staging *names, mode_t mode)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(names->passing, sizeof names->passing, "%.*s.nestlog-%ld-%ld.part", folder_length(names->final),
             names->final, (long)getpid(), now.tv_nsec);
    return open(names->passing, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static bool take_name(nl_staging *names, const char *path)
{
    return snprintf(names->final, sizeof names->final, "%s", path) < PATH_MAX || (errno = ENAMETOOLONG, false);
}

int nl_staging_open(nl_staging *names, const char *path)
{
    if (!take_name(names, path) || !follow_links(names->final))
        return -1;
    struct stat old;
    bool exists = lstat(names->final, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        return errno = EISDIR, -1;
    if (!exists && errno == ENAMETOOLONG)
        return -1;
    int file = create_passing(names, 0666);
    if (file >= 0 && exists && S_ISREG(old.st_mode))
        fchmod(file, old.st_mode & 0777);
    return file;
}

int nl_staging_open_private(nl_staging *names, const char *path)
{
    int file = take_name(names, path) ? create_passing(names, 0600) : -1;
    if (file >= 0) /* if that fails, the file is the owner's alone */
        nl_keep_from_strangers(file, names->passing);
    return file;
}

/* The files that this process has written, which it may write again. An inode alone may have been used again. */
static NL_ARRAY(struct stat) own_files;

static struct stat *own_file_at(const char *path)
{
    struct stat file;
    if (lstat(path, &file) != 0)
        return NULL;
    NL_EACH (struct stat, own, own_files.items, own_files.count)
        if (own->st_ino == file.st_ino && own->st_mtim.tv_sec == file.st_mtim.tv_sec &&
            own->st_mtim.tv_nsec == file.st_mtim.tv_nsec)
            return own;
    return NULL;
}

/* The file system's own stamp may be a tick behind, or from a server's clock. */
static void stamp(const char *path)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    utimensat(AT_FDCWD, path, (struct timespec[]){now, now}, AT_SYMLINK_NOFOLLOW);
}

/* `replaced` is the entry of the file that stood there, or NULL. */
static void remember(const char *path, struct stat *replaced)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return;
    own_files.failed = false; /* memory may have come free since */
    if (replaced)
        *replaced = file;
    else
        NL_APPEND(&own_files, file);
}

static int open_folder(const char *path)
{
    char name[PATH_MAX + 1];
    snprintf(name, sizeof name, "%.*s.", folder_length(path), path);
    return open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Keeps apart two processes that finish at once. It goes on without the lock if the file system has none, or if someone
 * holds it for long. Closing the descriptor lets go. */
static void lock_folder(int folder)
{
    enum { TRIES = 500, PAUSE_US = 2000 };
    for (int i = 0; i < TRIES && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++)
        usleep(PAUSE_US);
}

/* A link is made only where nothing stands, even between hosts that share no locks. Not all file systems have links. */
static int rename_unless_taken(const nl_staging *names)
{
    if (link(names->passing, names->final) == 0) {
        unlink(names->passing);
        return 0;
    }
    if (errno == EEXIST || access(names->final, F_OK) == 0)
        return EEXIST;
    return rename(names->passing, names->final) == 0 ? 0 : errno;
}

/* Returns 0, EEXIST if the file there is spared, or another errno. */
static int try_name(const nl_staging *names, nl_sparing spares)
{
    struct stat *own = own_file_at(names->final);
    if (!own && spares.run && nl_launch_has_written(spares.run, names->final))
        return EEXIST;
    int cause = !own && spares.all ? rename_unless_taken(names) : rename(names->passing, names->final) == 0 ? 0 : errno;
    if (!cause)
        remember(names->final, own);
    return cause;
}

/* run.xml becomes run.PID.xml, or run.PID-2.xml if another process has had that id. */
static int step_aside(nl_staging *names, nl_sparing spares)
{
    char wanted[PATH_MAX], *path = names->final;
    memcpy(wanted, path, sizeof wanted);
    const char *extension = nl_extension_of(wanted), *wanted_name = wanted + folder_length(wanted);
    int stem = (int)(extension - wanted), cause = EEXIST;
    for (int attempt = 1; cause == EEXIST; attempt++) {
        int length = attempt == 1
                         ? snprintf(path, PATH_MAX, "%.*s.%ld%s", stem, wanted, (long)getpid(), extension)
                         : snprintf(path, PATH_MAX, "%.*s.%ld-%d%s", stem, wanted, (long)getpid(), attempt, extension);
        cause = length < PATH_MAX ? try_name(names, spares) : ENAMETOOLONG;
    }
    if (!cause && spares.all)
        nl_warn("%s is there already, so this profile is %s", wanted_name, path + folder_length(path));
    else if (!cause)
        nl_warn("another process of this run wrote %s, so this one writes %s; %%p in the name is the process id",
                wanted_name, path + folder_length(path));
    return cause;
}

int nl_staging_finish(nl_staging *names, nl_sparing spares)
{
    int folder = open_folder(names->final);
    if (spares.run)
        lock_folder(folder);
    stamp(names->passing);
    int cause = try_name(names, spares);
    if (cause == EEXIST)
        cause = step_aside(names, spares);
    if (folder >= 0) {
        nl_flush_to_disk(folder);
        close(folder);
    }
    return cause;
}
