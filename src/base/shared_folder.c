#include "base/shared_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef char path_text[PATH_MAX];

/* Empty if it is too long. */
static const char *start_of(path_text start, const char *path, size_t length)
{
    length = length < PATH_MAX ? length : 0;
    memcpy(start, path, length);
    start[length] = '\0';
    return start;
}

static bool look_at_folder_of(const char *path, struct stat *folder)
{
    const char *slash = strrchr(path, '/');
    return stat(slash ? start_of((path_text){0}, path, (size_t)(slash + 1 - path)) : ".", folder) == 0;
}

static bool is_of_stranger(const struct stat *entry, const struct stat *folder)
{
    return entry->st_uid != geteuid() && entry->st_uid != 0 && entry->st_uid != folder->st_uid;
}

size_t nl_find_planted_link(const char *path, nl_company company)
{
    for (size_t length = 0; path[length];) {
        length += 1 + strcspn(path + length + 1, "/");
        path_text start;
        struct stat link, folder;
        if (lstat(start_of(start, path, length), &link) != 0)
            break;
        if (S_ISLNK(link.st_mode) && look_at_folder_of(start, &folder) && folder.st_mode & company &&
            is_of_stranger(&link, &folder))
            return length;
    }
    return 0;
}

/* A chmod by someone outside the group clears a folder's setgid bit, so a mode that is right is left alone. */
int nl_keep_from_strangers(int descriptor, const char *path)
{
    struct stat own, folder;
    if (fstat(descriptor, &own) != 0 || !look_at_folder_of(path, &folder))
        return errno;
    bool has_group = own.st_gid == folder.st_gid || fchown(descriptor, (uid_t)-1, folder.st_gid) == 0;
    mode_t for_owner = S_ISDIR(own.st_mode) ? S_IRWXU : S_IRUSR | S_IWUSR;
    mode_t for_group = S_ISDIR(own.st_mode) ? S_ISGID | S_IRGRP | S_IXGRP : S_IRGRP;
    mode_t wanted = for_owner | (has_group ? for_group : 0);
    return (own.st_mode & ALLPERMS) == wanted || fchmod(descriptor, wanted) == 0 ? 0 : errno;
}

static int make_private_folder(const char *path)
{
    mode_t theirs = umask(S_IWGRP | S_IRWXO);
    bool is_new = mkdir(path, ACCESSPERMS) == 0;
    int cause = errno;
    umask(theirs);
    struct stat entry, folder;
    if (lstat(path, &entry) != 0 || !look_at_folder_of(path, &folder))
        return is_new || cause == EEXIST ? errno : cause;
    if (is_of_stranger(&entry, &folder))
        return EACCES;
    if (!is_new)
        return 0;
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    cause = nl_keep_from_strangers(descriptor, path);
    close(descriptor);
    return cause;
}

int nl_make_private_folders(const char *path, size_t fixed_bytes)
{
    int cause = nl_find_planted_link(path, NL_AMONG_STRANGERS) ? EACCES : 0;
    for (const char *slash = path + fixed_bytes; !cause && (slash = strchr(slash, '/')); slash++)
        cause = make_private_folder(start_of((path_text){0}, path, (size_t)(slash - path)));
    return cause;
}
