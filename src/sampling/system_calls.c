#include "sampling/system_calls.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/syscall.h>

#include "base/file_kind.h"
#include "loader/object.h"
#include "sampling/unwind/cfi.h"

enum { ON_A_FILE, ON_ITS_DESCRIPTOR };

/* clang-format off */
#define CALL(name, target) {#name, SYS_##name, target}
static const struct call {
    const char *function;
    long number;
    int target;
} calls[] = {
    CALL(read, ON_ITS_DESCRIPTOR), CALL(pread64, ON_ITS_DESCRIPTOR), CALL(readv, ON_ITS_DESCRIPTOR),
    CALL(preadv, ON_ITS_DESCRIPTOR), CALL(preadv2, ON_ITS_DESCRIPTOR), CALL(write, ON_ITS_DESCRIPTOR),
    CALL(pwrite64, ON_ITS_DESCRIPTOR), CALL(writev, ON_ITS_DESCRIPTOR), CALL(pwritev, ON_ITS_DESCRIPTOR),
    CALL(pwritev2, ON_ITS_DESCRIPTOR), CALL(sendfile, ON_ITS_DESCRIPTOR), CALL(fcntl, ON_ITS_DESCRIPTOR),
    CALL(ioctl, ON_ITS_DESCRIPTOR), CALL(fstat, ON_ITS_DESCRIPTOR),
    CALL(openat, ON_A_FILE), CALL(close, ON_A_FILE), CALL(fsync, ON_A_FILE), CALL(fdatasync, ON_A_FILE),
    CALL(sync, ON_A_FILE), CALL(syncfs, ON_A_FILE), CALL(sync_file_range, ON_A_FILE), CALL(msync, ON_A_FILE),
    CALL(flock, ON_A_FILE), CALL(lseek, ON_A_FILE), CALL(ftruncate, ON_A_FILE), CALL(truncate, ON_A_FILE),
    CALL(fallocate, ON_A_FILE), CALL(copy_file_range, ON_A_FILE), CALL(getdents64, ON_A_FILE), CALL(statx, ON_A_FILE),
    CALL(statfs, ON_A_FILE), CALL(faccessat, ON_A_FILE), CALL(unlinkat, ON_A_FILE), CALL(renameat2, ON_A_FILE),
    CALL(mkdirat, ON_A_FILE), CALL(io_submit, ON_A_FILE), CALL(io_getevents, ON_A_FILE),
    {"fstatat", SYS_newfstatat, ON_A_FILE},
#ifdef SYS_open /* later processors have only the forms above */
    CALL(open, ON_A_FILE), CALL(creat, ON_A_FILE), CALL(stat, ON_A_FILE), CALL(lstat, ON_A_FILE),
    CALL(access, ON_A_FILE), CALL(unlink, ON_A_FILE), CALL(rename, ON_A_FILE), CALL(renameat, ON_A_FILE),
    CALL(mkdir, ON_A_FILE), CALL(rmdir, ON_A_FILE),
#endif
};
/* clang-format on */

static uintptr_t functions[NL_COUNT(calls)];

void nl_system_calls_prepare(void)
{
    nl_object c_library = nl_object_at(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"));
    for (size_t i = 0; i < NL_COUNT(calls); i++)
        functions[i] = (uintptr_t)nl_object_function(&c_library, calls[i].function);
}

/* A descriptor that has been closed since was most likely a file's. So is one that is not known, unless the call is
 * the one that drives GPUs and networks. */
static bool is_on_file(const struct call *call, int descriptor)
{
    char start_of_path[32];
    if (call->target == ON_A_FILE || descriptor < 0)
        return call->number != SYS_ioctl;
    errno = 0;
    return nl_file_of_descriptor(descriptor, start_of_path, sizeof start_of_path) || errno == ENOENT;
}

nl_activity nl_activity_of_blocked(long number, uintptr_t first_argument)
{
    NL_EACH (const struct call, call, calls, NL_COUNT(calls))
        if (call->number == number && is_on_file(call, (int)first_argument))
            return NL_IN_FILES;
    return number == SYS_futex ? NL_THREAD_WAIT : NL_BLOCKED;
}

nl_activity nl_activity_of_running(const nl_stack_sample *sample)
{
    enum { MOST_HELPERS = 3 }; /* that lie between such a function and the kernel */
    NL_EACH (const uintptr_t, frame, sample->frames, NL_MIN(sample->frame_count, MOST_HELPERS + 1)) {
        if (nl_role_at(*frame) != NL_C_LIBRARY)
            break;
        uintptr_t function = *frame - nl_cfi_row_at(*frame).from_start;
        for (size_t i = 0; i < NL_COUNT(calls); i++)
            if (functions[i] == function)
                return is_on_file(&calls[i], sample->descriptor) ? NL_IN_FILES : NL_COMPUTE;
    }
    return NL_COMPUTE;
}
