/* Tells the sampler before the program sets a signal stack that is too small for the sampler's signal. */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/array.h"
#include "loader/export.h"

enum { AT_BYTES_OF_A_SIGNAL = 51, USUAL_BYTES_OF_A_SIGNAL = 4096, SPARE_BYTES = 4096 };

static _Atomic bool has_small_one;
static void (*_Atomic listener)(void);

/* `on_small_one` is called at once if there has been one. */
NL_EXPORT void nestlog_watch_signal_stacks(void (*on_small_one)(void))
{
    listener = on_small_one;
    if (has_small_one)
        on_small_one();
}

/* It makes the system call itself, since a sanitizer calls it before anything can be looked up. */
NL_EXPORT int sigaltstack(const stack_t *stack, stack_t *old)
{
    int their_errno = errno;
    size_t needed = NL_MAX(getauxval(AT_BYTES_OF_A_SIGNAL), USUAL_BYTES_OF_A_SIGNAL) + SPARE_BYTES;
    if (stack && !(stack->ss_flags & SS_DISABLE) && stack->ss_size < needed) {
        has_small_one = true;
        void (*call)(void) = listener;
        if (call)
            call();
    }
    errno = their_errno;
    return (int)syscall(SYS_sigaltstack, stack, old);
}
