#include "base/file_kind.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

bool nl_may_name_file(const char *path)
{
    return !nl_text_starts(path, "/proc/") && !nl_text_starts(path, "/sys/") && !nl_text_starts(path, "/memfd:") &&
           (!nl_text_starts(path, "/dev/") || nl_text_starts(path, "/dev/shm/"));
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
