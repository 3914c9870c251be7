#include "recorder/metrics/resident.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/text.h"
#include "recorder/metrics/kernel_counts.h"

static _Atomic pid_t process;
static _Atomic uint64_t limit_bytes, noted_bytes, noted_ticks;

/* The number that follows the title in a file of the kernel's; or 0. */
static uint64_t number_in(const char *path, const char *title)
{
    char text[4096];
    nl_held_file file = {0};
    ssize_t length = nl_held_open(&file, path, O_RDONLY) ? read(file.descriptor, text, sizeof text - 1) : 0;
    nl_held_close(&file);
    text[NL_MAX(length, 0)] = '\0';
    const char *rest = strstr(text, title);
    if (!rest)
        return 0;
    rest += strlen(title) + strspn(rest + strlen(title), " \t");
    nl_u128 number;
    return nl_text_scan_integer(&rest, &number) ? (uint64_t)number : 0;
}

/* Not getrusage, whose peak is never below that of the program before the exec. And not the process's own file, which
 * has none once its main thread has exited. */
uint64_t nl_resident_peak_bytes(void)
{
    if (!process)
        return 0;
    int their_errno = errno;
    uint64_t kib = number_in(NL_THREAD_FOLDER "/status", "VmHWM:");
    errno = their_errno;
    return kib * 1024;
}

/* A scheduler sets its limit on a group some levels above the process's. It shortens `group`. */
static uint64_t least_limit_from(char *group, const char *root, const char *file)
{
    uint64_t least = UINT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX + 64];
        snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        uint64_t bytes = number_in(path, "");
        least = bytes ? NL_MIN(least, bytes) : least;
    }
    return least;
}

/* A line is "0::GROUP" in version 2 of control groups, and "N:CONTROLLERS:GROUP" in version 1. */
static uint64_t read_limit(void)
{
    uint64_t least = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return least;
    for (char line[PATH_MAX], *group; fgets(line, sizeof line, groups);) {
        uint64_t bytes = UINT64_MAX;
        if (nl_text_starts(line, "0::"))
            bytes = least_limit_from(nl_text_trim(line + strlen("0::")), "/sys/fs/cgroup", "memory.max");
        else if ((group = strstr(line, ":memory:")))
            bytes = least_limit_from(nl_text_trim(group + strlen(":memory:")), "/sys/fs/cgroup/memory",
                                     "memory.limit_in_bytes");
        least = NL_MIN(least, bytes);
    }
    fclose(groups);
    return least;
}

void nl_resident_start(void)
{
    if (atomic_exchange(&process, getpid()) == getpid())
        return;
    limit_bytes = read_limit();
    nl_resident_reset();
}

void nl_resident_reset(void)
{
    noted_bytes = nl_resident_peak_bytes();
    noted_ticks = 0;
}

/* The kernel's figures are approximate, and differ a little from one way of asking to another. */
void nl_resident_note_peak(uint64_t bytes, uint64_t now_ticks)
{
    if (bytes <= noted_bytes + noted_bytes / 100)
        return;
    noted_bytes = bytes;
    noted_ticks = now_ticks;
}

nl_memory_use nl_resident_read(uint64_t now_ticks)
{
    uint64_t bytes = nl_resident_peak_bytes();
    if (!bytes)
        return (nl_memory_use){0};
    nl_resident_note_peak(bytes, now_ticks);
    return (nl_memory_use){
        .peak_bytes = NL_MAX(bytes, noted_bytes), .peak_ticks = noted_ticks, .limit_bytes = limit_bytes};
}
