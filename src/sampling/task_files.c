#include "sampling/task_files.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"

bool nl_task_read(pid_t thread, const char *name, nl_held_file *held, char *text, size_t size)
{
    nl_held_file for_now = {0}, *file = held ? held : &for_now;
    bool is_open = nl_held_is_ours(file);
    if (!is_open) {
        char path[64];
        snprintf(path, sizeof path, NL_TASKS "/%d/%s", (int)thread, name);
        is_open = nl_held_open(file, path, O_RDONLY);
    }
    ssize_t length = is_open ? pread(file->descriptor, text, size - 1, 0) : -1;
    nl_held_close(&for_now);
    text[NL_MAX(length, 0)] = '\0';
    return length > 0;
}
