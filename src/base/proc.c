#include "base/proc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool nl_proc_status(const char *title, int64_t *value)
{
    FILE *file = fopen("/proc/self/status", "re");
    if (!file)
        return false;
    char line[256];
    size_t length = strlen(title);
    bool is_found = false;
    while (!is_found && fgets(line, sizeof line, file))
        is_found = strncmp(line, title, length) == 0 && line[length] == ':';
    fclose(file);
    if (is_found)
        *value = strtoll(line + length + 1, NULL, 10);
    return is_found;
}
