#include "base/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/nanoseconds.h"

static nl_held_file identify(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return (nl_held_file){0};
    return (nl_held_file){.is_open = true, .descriptor = descriptor, .device = status.st_dev, .inode = status.st_ino};
}

static bool is_same_file(nl_held_file a, nl_held_file b)
{
    return a.is_open && b.is_open && a.device == b.device && a.inode == b.inode;
}

void nl_held_make_room(void)
{
    int their_errno = errno;
    nl_held_file any = {0};
    nl_held_open(&any, "/", O_PATH);
    nl_held_close(&any);
    errno = their_errno;
}

bool nl_held_open(nl_held_file *held, const char *path, int flags)
{
    enum { OUT_OF_THE_WAY = 200 };
    int first = open(path, flags | O_CLOEXEC, 0666);
    if (first < 0)
        return false;
    int moved = fcntl(first, F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
    if (moved < 0) /* under a low limit, at least not where the program prints */
        moved = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(first);
    if (moved >= 0)
        *held = identify(moved);
    return moved >= 0;
}

bool nl_held_is_ours(const nl_held_file *held)
{
    return held->is_open && is_same_file(*held, identify(held->descriptor));
}

int nl_held_descriptor(nl_held_file *held, const char *path, int flags)
{
    if (nl_held_is_ours(held))
        return held->descriptor;
    nl_held_file again;
    if (!nl_held_open(&again, path, flags))
        return -1;
    if (!is_same_file(again, *held)) {
        nl_held_close(&again);
        errno = ESTALE;
        return -1;
    }
    *held = again;
    return held->descriptor;
}

void nl_held_close(nl_held_file *held)
{
    if (nl_held_is_ours(held))
        close(held->descriptor);
    held->is_open = false;
}

/* Each of our libraries has this variable, and the loader makes all use the first one's. So a library that is loaded
 * late knows what the preloaded one saw. */
__attribute__((visibility("default"), weak)) struct {
    bool is_known;
    nl_held_file files[STDERR_FILENO + 1];
} nestlog_streams_at_start;

__attribute__((constructor(101))) static void note_streams(void)
{
    if (nestlog_streams_at_start.is_known)
        return;
    int their_errno = errno;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        nestlog_streams_at_start.files[descriptor] = identify(descriptor);
    nestlog_streams_at_start.is_known = true;
    errno = their_errno;
}

static _Atomic bool spared[STDERR_FILENO + 1];

bool nl_stream_spare(int descriptor, bool is_spared)
{
    return atomic_exchange(&spared[descriptor], is_spared);
}

bool nl_stream_is_safe(int descriptor)
{
    if (spared[descriptor])
        return false;
    return is_same_file(identify(descriptor), nestlog_streams_at_start.files[descriptor]) || isatty(descriptor) ||
           is_same_file(identify(STDOUT_FILENO), identify(STDERR_FILENO));
}

static int64_t now_ms(void)
{
    return (int64_t)nl_read_ns(CLOCK_MONOTONIC) / 1000000;
}

int nl_write_all(int descriptor, const char *bytes, size_t size, int patience_ms)
{
    enum { LOOK_AGAIN_MS = 100 };
    for (int64_t progressed_ms = now_ms(); size;) {
        ssize_t written = write(descriptor, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
            progressed_ms = now_ms();
        } else if (errno == EAGAIN) {
            if (patience_ms != NL_FOR_EVER && now_ms() - progressed_ms > patience_ms)
                return ETIMEDOUT;
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, LOOK_AGAIN_MS);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int nl_write_at(int descriptor, uint64_t offset, const void *bytes, size_t size)
{
    return lseek(descriptor, (off_t)offset, SEEK_SET) < 0 ? errno : nl_write_all(descriptor, bytes, size, NL_FOR_EVER);
}

int nl_flush_to_disk(int descriptor)
{
    while (fsync(descriptor) != 0)
        if (errno != EINTR)
            return errno == EINVAL || errno == ENOTSUP || errno == ENOSYS ? 0 : errno;
    return 0;
}

void nl_write_line(const char *text)
{
    char line[10240] = "nestlog: ";
    size_t length = strlen(line);
    for (; *text && length < sizeof line - 1; text++)
        line[length++] = (char)((unsigned char)*text < ' ' || *text == '\177' ? '?' : *text);
    line[length++] = '\n';
    if (nl_stream_is_safe(STDERR_FILENO))
        nl_write_all(STDERR_FILENO, line, length, NL_FOR_EVER);
}
