/* A library to preload, for a system on which time is as a file says, and disks are odd.
 *
 *   ODD_SECONDS=FILE   time() is that many seconds ahead
 *   ODD_DISK=FILE      while the file says "stall", "full" or "die", a write to a save does so; with "term", the first
 *                      gets SIGTERM
 *   ODD_STAMPS=1       files have the time in whole seconds, and time stands still
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { FROZEN_S = 2000000000 };

static const char *read_file_in(const char *variable, char text[32])
{
    const char *path = getenv(variable);
    int file = path ? open(path, O_RDONLY) : -1;
    ssize_t length = file < 0 ? 0 : read(file, text, 31);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
    return text;
}

time_t time(time_t *also)
{
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
    now.tv_sec += strtol(read_file_in("ODD_SECONDS", (char[32]){0}), NULL, 10);
    return also ? *also = now.tv_sec : now.tv_sec;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME && getenv("ODD_STAMPS"))
        *now = (struct timespec){.tv_sec = FROZEN_S, .tv_nsec = 500};
    return result;
}

int utimensat(int folder, const char *path, const struct timespec times[2], int flags)
{
    const struct timespec whole[] = {{.tv_sec = FROZEN_S}, {.tv_sec = FROZEN_S}};
    return (int)syscall(SYS_utimensat, folder, path, getenv("ODD_STAMPS") ? whole : times, flags);
}

static bool is_block_of_save(const void *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, "KBLN", 4) == 0;
}

ssize_t write(int file, const void *bytes, size_t size)
{
    char text[32];
    const char *mood = is_block_of_save(bytes, size) ? read_file_in("ODD_DISK", text) : "";
    while (strcmp(mood, "stall") == 0)
        pause();
    if (strcmp(mood, "die") == 0)
        kill(0, SIGKILL);
    static bool has_signalled;
    if (strcmp(mood, "term") == 0 && !has_signalled) {
        has_signalled = true;
        raise(SIGTERM);
    }
    if (strcmp(mood, "full") == 0)
        return errno = ENOSPC, -1;
    return syscall(SYS_write, file, bytes, size);
}
