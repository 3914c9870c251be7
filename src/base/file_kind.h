/* Which descriptors are on files: all but pipes, sockets, devices and the kernel's own. Safe in a signal handler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* False if this path is sure to be no file's. */
bool nl_may_name_file(const char *path);

/* Copies its absolute path, cut to `size`, if it is on a file. The file system is not asked. Sets errno. */
bool nl_file_of_descriptor(int descriptor, char *path, size_t size);
