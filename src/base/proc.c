#include "base/proc.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t nl_proc_number(const char *path, const char *title)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char line[256];
    size_t length = strlen(title);
    bool is_found = false;
    while (!is_found && fgets(line, sizeof line, file))
        is_found = strncmp(line, title, length) == 0 && line[length] == ':';
    fclose(file);
    return is_found ? strtoull(line + length + 1, NULL, 10) : 0;
}
