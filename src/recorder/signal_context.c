#include "recorder/signal_context.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "sampling/unwind/safe_read.h"

_Thread_local volatile bool nl_is_recording_file_call;

/* The kernel gives every handler the same address to return to. Where that is not known, the answer is yes. */
__attribute__((noinline)) static bool is_on_stack(uintptr_t restorer)
{
    enum { DEEPEST_BYTES = 64 << 10 };
    if (!restorer || !nl_safe_read_prepare())
        return true;
    nl_read_cache cache = {0};
    uintptr_t start = (uintptr_t)__builtin_frame_address(0), word;
    for (uintptr_t at = start; at < start + DEEPEST_BYTES && nl_safe_read(&cache, at, &word); at += sizeof word)
        if (word == restorer && nl_safe_read(&cache, at + 2 * sizeof word, &word) && !word) /* the context's uc_link */
            return true;
    return false;
}

/* 0 unless a signal that has a handler is blocked, as it is while its handler runs. */
__attribute__((noinline)) static int blocked_with_handler(uintptr_t *hidden_restorer)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction action;
        if (sigismember(&blocked, signal) == 1 && sigaction(signal, NULL, &action) == 0 &&
            (action.sa_flags & SA_RESETHAND || (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN))) {
            *hidden_restorer = ~(uintptr_t)action.sa_restorer; /* so that the search does not find our own copy */
            return signal;
        }
    }
    return 0;
}

bool nl_may_allocate(void)
{
    if (!nl_is_recording_file_call)
        return true;
    int their_errno = errno;
    stack_t signal_stack;
    uintptr_t hidden_restorer;
    bool is_in_handler = (sigaltstack(NULL, &signal_stack) == 0 && signal_stack.ss_flags & SS_ONSTACK) ||
                         (blocked_with_handler(&hidden_restorer) && is_on_stack(~hidden_restorer));
    errno = their_errno;
    return !is_in_handler;
}
