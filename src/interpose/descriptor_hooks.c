/* POSIX's calls on descriptors. Offsets have 64 bits in both forms of a function, as on every system that we run on. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/uio.h>

#include "interpose/file_calls.h"

enum {
    OPEN,
    CLOSE,
    READ,
    PREAD,
    READV,
    WRITE,
    PWRITE,
    WRITEV,
    COPY,
    FSYNC,
    FDATASYNC,
    LSEEK,
    TRUNCATE,
    ALLOCATE,
    LOCK
};

static nl_file_event events[] = {
    [OPEN] = {.name = "open()", .op = NL_FILE_OPEN},
    [CLOSE] = {.name = "close()", .op = NL_FILE_CLOSE},
    [READ] = {.name = "read()", .op = NL_FILE_READ},
    [PREAD] = {.name = "pread()", .op = NL_FILE_READ},
    [READV] = {.name = "readv()", .op = NL_FILE_READ},
    [WRITE] = {.name = "write()", .op = NL_FILE_WRITE},
    [PWRITE] = {.name = "pwrite()", .op = NL_FILE_WRITE},
    [WRITEV] = {.name = "writev()", .op = NL_FILE_WRITE},
    [COPY] = {.name = "sendfile()", .op = NL_FILE_WRITE},
    [FSYNC] = {.name = "fsync()", .op = NL_FILE_SYNC},
    [FDATASYNC] = {.name = "fdatasync()", .op = NL_FILE_SYNC},
    [LSEEK] = {.name = "lseek()", .op = NL_FILE_OTHER},
    [TRUNCATE] = {.name = "ftruncate()", .op = NL_FILE_OTHER},
    [ALLOCATE] = {.name = "fallocate()", .op = NL_FILE_OTHER},
    [LOCK] = {.name = "flock()", .op = NL_FILE_OTHER},
};

/* --- Opening --- */

static bool takes_mode(int flags)
{
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
}

#define OPENS(name, parameters, ...)                                  \
    NL_DEFINE_HOOK(int, name, parameters)                             \
    {                                                                 \
        va_list rest;                                                 \
        va_start(rest, flags);                                        \
        mode_t mode = takes_mode(flags) ? va_arg(rest, mode_t) : 0;   \
        va_end(rest);                                                 \
        nl_hooked_call hooked;                                        \
        nl_begin_opening(&hooked, &events[OPEN], path);               \
        int descriptor = NL_ORIGINAL(name)(__VA_ARGS__, flags, mode); \
        nl_end_opening(&hooked, descriptor);                          \
        return descriptor;                                            \
    }

/* clang-format off */
OPENS(open, (const char *path, int flags, ...), path)
OPENS(open64, (const char *path, int flags, ...), path)
OPENS(openat, (int folder, const char *path, int flags, ...), folder, path)
OPENS(openat64, (int folder, const char *path, int flags, ...), folder, path)

#define OPENS_BY_PATH(name) NL_OPENING_HOOK(int, name, OPEN, (char *path, int how), (path, how), path, result)
OPENS_BY_PATH(__open_2)
OPENS_BY_PATH(__open64_2)
OPENS_BY_PATH(creat)
OPENS_BY_PATH(creat64)
OPENS_BY_PATH(mkostemp)
OPENS_BY_PATH(mkostemp64)
NL_OPENING_HOOK(int, mkstemp, OPEN, (char *path), (path), path, result)
NL_OPENING_HOOK(int, mkstemp64, OPEN, (char *path), (path), path, result)
NL_OPENING_HOOK(int, __openat_2, OPEN, (int at, char *path, int how), (at, path, how), path, result)
NL_OPENING_HOOK(int, __openat64_2, OPEN, (int at, char *path, int how), (at, path, how), path, result)

/* --- Reading and writing. The forms that check a buffer's size are for programs built with _FORTIFY_SOURCE --- */

#define MOVES(name, event, parameters, arguments) NL_FILE_HOOK(ssize_t, name, event, parameters, arguments, file, result)
#define MOVES_NEXT(name, event) MOVES(name, event, (int file, void *data, size_t size), (file, data, size))
#define MOVES_AT(name, event) MOVES(name, event, (int file, void *data, size_t size, off_t at), (file, data, size, at))
#define MOVES_PARTS(name, event) MOVES(name, event, (int file, void *parts, int count), (file, parts, count))
#define MOVES_PARTS_AT(name, event) \
    MOVES(name, event, (int file, void *parts, int count, off_t at), (file, parts, count, at))
#define MOVES_PARTS_WITH_FLAGS(name, event) \
    MOVES(name, event, (int file, void *parts, int count, off_t at, int flags), (file, parts, count, at, flags))
#define READS_AT_CHECKED(name) \
    MOVES(name, PREAD, (int file, void *data, size_t size, off_t at, size_t room), (file, data, size, at, room))

MOVES_NEXT(read, READ)
MOVES(__read_chk, READ, (int file, void *data, size_t size, size_t room), (file, data, size, room))
MOVES_AT(pread, PREAD)
MOVES_AT(pread64, PREAD)
READS_AT_CHECKED(__pread_chk)
READS_AT_CHECKED(__pread64_chk)
MOVES_PARTS(readv, READV)
MOVES_PARTS_AT(preadv, READV)
MOVES_PARTS_AT(preadv64, READV)
MOVES_PARTS_WITH_FLAGS(preadv2, READV)
MOVES_PARTS_WITH_FLAGS(preadv64v2, READV)
MOVES_NEXT(write, WRITE)
MOVES_AT(pwrite, PWRITE)
MOVES_AT(pwrite64, PWRITE)
MOVES_PARTS(writev, WRITEV)
MOVES_PARTS_AT(pwritev, WRITEV)
MOVES_PARTS_AT(pwritev64, WRITEV)
MOVES_PARTS_WITH_FLAGS(pwritev2, WRITEV)
MOVES_PARTS_WITH_FLAGS(pwritev64v2, WRITEV)

#define COPIES(name, parameters, arguments)            \
    NL_DEFINE_HOOK(ssize_t, name, parameters)          \
    {                                                  \
        nl_hooked_call hooked;                         \
        nl_begin_on(&hooked, &events[COPY], to);       \
        ssize_t bytes = NL_ORIGINAL(name) arguments;   \
        nl_end_with(&hooked, bytes);                   \
        nl_count_source(&hooked, from, bytes);         \
        return bytes;                                  \
    }
COPIES(sendfile, (int to, int from, off_t *at, size_t size), (to, from, at, size))
COPIES(sendfile64, (int to, int from, off_t *at, size_t size), (to, from, at, size))
COPIES(copy_file_range, (int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags),
       (from, from_at, to, to_at, size, flags))

/* --- Calls that move no bytes --- */

#define SEEKS(name) NL_FILE_HOOK(off_t, name, LSEEK, (int file, off_t at, int whence), (file, at, whence), file, 0)
#define TRUNCATES(name) NL_FILE_HOOK(int, name, TRUNCATE, (int file, off_t size), (file, size), file, 0)
#define ALLOCATES(name) NL_FILE_HOOK(int, name, ALLOCATE, (int file, off_t at, off_t size), (file, at, size), file, 0)
NL_FILE_HOOK(int, fsync, FSYNC, (int file), (file), file, 0)
NL_FILE_HOOK(int, fdatasync, FDATASYNC, (int file), (file), file, 0)
NL_FILE_HOOK(int, flock, LOCK, (int file, int how), (file, how), file, 0)
SEEKS(lseek)
SEEKS(lseek64)
TRUNCATES(ftruncate)
TRUNCATES(ftruncate64)
ALLOCATES(posix_fallocate)
ALLOCATES(posix_fallocate64)

/* --- Closing --- */

#define REPLACES(name, parameters, arguments, first, last) \
    NL_DEFINE_HOOK(int, name, parameters)                  \
    {                                                      \
        int lowest = first;                                \
        unsigned highest = last;                           \
        nl_forget_descriptors(lowest, highest);            \
        int result = NL_ORIGINAL(name) arguments;          \
        nl_forget_descriptors(lowest, highest);            \
        return result;                                     \
    }
REPLACES(dup2, (int from, int to), (from, to), to, (unsigned)lowest)
REPLACES(dup3, (int from, int to, int flags), (from, to, flags), to, (unsigned)lowest)
REPLACES(close_range, (int from, unsigned to, int flags), (from, to, flags), from, to)
REPLACES(closefrom, (int from), (from), NL_MAX(from, 0), UINT_MAX)
REPLACES(closedir, (DIR *folder), (folder), folder ? dirfd(folder) : -1, (unsigned)lowest)
/* clang-format on */

NL_DEFINE_HOOK(int, close, (int file))
{
    nl_hooked_call hooked;
    nl_begin_on(&hooked, &events[CLOSE], file);
    nl_forget_descriptors(file, (unsigned)file);
    int result = NL_ORIGINAL(close)(file);
    nl_forget_descriptors(file, (unsigned)file);
    nl_end_with(&hooked, 0);
    return result;
}

#define H NL_HOOK_OF
static const nl_hook hooks[] = {H(open),
                                H(open64),
                                H(openat),
                                H(openat64),
                                H(__open_2),
                                H(__open64_2),
                                H(__openat_2),
                                H(__openat64_2),
                                H(creat),
                                H(creat64),
                                H(mkstemp),
                                H(mkstemp64),
                                H(mkostemp),
                                H(mkostemp64),
                                H(read),
                                H(__read_chk),
                                H(pread),
                                H(pread64),
                                H(__pread_chk),
                                H(__pread64_chk),
                                H(readv),
                                H(preadv),
                                H(preadv64),
                                H(preadv2),
                                H(preadv64v2),
                                H(write),
                                H(pwrite),
                                H(pwrite64),
                                H(writev),
                                H(pwritev),
                                H(pwritev64),
                                H(pwritev2),
                                H(pwritev64v2),
                                H(sendfile),
                                H(sendfile64),
                                H(copy_file_range),
                                H(fsync),
                                H(fdatasync),
                                H(flock),
                                H(lseek),
                                H(lseek64),
                                H(ftruncate),
                                H(ftruncate64),
                                H(posix_fallocate),
                                H(posix_fallocate64),
                                H(dup2),
                                H(dup3),
                                H(close_range),
                                H(closefrom),
                                H(closedir),
                                H(close)};

static const nl_hook_set set = {.hooks = hooks, .count = NL_COUNT(hooks), .is_for_caller = nl_makes_programs_calls};

const nl_file_hooks nl_descriptor_hooks = {
    .events = events, .event_count = NL_COUNT(events), .sets = &set, .set_count = 1};
