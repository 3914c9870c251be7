#include "recorder/signal_context.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "arch/arch.h"
#include "base/sigaction.h"
#include "sampling/unwind/safe_read.h"

_Thread_local volatile bool nl_is_recording_file_call;

/* The kernel gives every handler the same address to return to. Where that is not known, the answer is yes. */
__attribute__((noinline)) static bool is_on_stack(uintptr_t restorer)
{
    enum { DEEPEST_BYTES = 64 << 10 };
    if (!restorer || !nl_safe_read_prepare())
        return true;
    nl_read_cache cache = {0};
    uintptr_t start = NL_END_OF_OWN_FRAME(), word, words[NL_SIGNAL_FRAME_WORDS];
    for (uintptr_t at = start; at < start + DEEPEST_BYTES && nl_safe_read(&cache, at, &word); at += sizeof word)
        if (nl_plain_address(word) == restorer && nl_safe_copy(words, at, sizeof words) == sizeof words &&
            nl_may_be_signal_frame(words))
            return true;
    return false;
}

/* Whether a handler could be running on the thread's ordinary stack. Its signal is then blocked, unless it has asked
 * for that not to be, as `signal` does in strict ISO C. */
__attribute__((noinline)) static bool may_be_handling(bool has_signal_stack, uintptr_t *hidden_restorer)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction action;
        if (__sigaction(signal, NULL, &action) != 0 || (has_signal_stack && action.sa_flags & SA_ONSTACK))
            continue;
        bool has_handler = action.sa_flags & SA_RESETHAND || nl_has_handler(&action);
        if (has_handler && (action.sa_flags & SA_NODEFER || sigismember(&blocked, signal) == 1)) {
            *hidden_restorer = ~nl_signal_return_address(&action); /* so that the search does not find our own copy */
            return true;
        }
    }
    return false;
}

bool nl_may_be_in_signal_handler(void)
{
    int their_errno = errno;
    stack_t signal_stack = {.ss_flags = SS_DISABLE};
    sigaltstack(NULL, &signal_stack);
    uintptr_t hidden_restorer;
    bool is_in_handler =
        signal_stack.ss_flags & SS_ONSTACK ||
        (may_be_handling(!(signal_stack.ss_flags & SS_DISABLE), &hidden_restorer) && is_on_stack(~hidden_restorer));
    errno = their_errno;
    return is_in_handler;
}

bool nl_may_allocate(void)
{
    return !nl_is_recording_file_call || !nl_may_be_in_signal_handler();
}
