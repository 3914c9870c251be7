#include "base/file_kind.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool nl_may_name_file(const char *path)
{
    return !starts(path, "/proc/") && !starts(path, "/sys/") && !starts(path, "/memfd:") &&
           (!starts(path, "/dev/") || starts(path, "/dev/shm/"));
}

bool nl_file_of_descriptor(int descriptor, char *path, size_t size)
{
    static const char deleted[] = " (deleted)";
    char link[48];
    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", descriptor);
    ssize_t length = readlink(link, path, size - 1);
    if (length <= 0)
        return false;
    path[length] = '\0';
    if ((size_t)length >= sizeof deleted && strcmp(path + length - strlen(deleted), deleted) == 0)
        path[length - strlen(deleted)] = '\0';
    return *path == '/' && nl_may_name_file(path);
}
