#include "sampling/sampling_signal.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/sigaction.h"
#include "loader/symbols.h"
#include "sampling/unwind/libraries.h"

static __typeof__(sigaction) *real_sigaction; /* not by its name, which is redirected */
static nl_timer_listener *_Atomic listening;
static void (*_Atomic on_gap_end)(void);
static struct sigaction theirs;
static _Atomic pid_t covered; /* a child of vfork shares this memory, and must not write to it */
static _Atomic bool uses_signal_stacks;
static _Atomic unsigned uncoverings, coverings;

static void on_signal(int number, siginfo_t *info, void *context);

static bool is_ours(const struct sigaction *action)
{
    return action->sa_sigaction == on_signal;
}

static struct sigaction present_action(void)
{
    struct sigaction action = {0};
    real_sigaction(NL_SAMPLING_SIGNAL, NULL, &action);
    return action;
}

static bool is_in_place(void)
{
    struct sigaction now = present_action();
    return is_ours(&now) && now.sa_flags & SA_SIGINFO;
}

/* With the signals blocked that the kernel would have blocked for it. */
NL_PASSES_ON static void pass_on(int number, siginfo_t *info, ucontext_t *context)
{
    struct sigaction action = theirs;
    if (action.sa_flags & SA_RESETHAND)
        theirs.sa_handler = SIG_DFL;
    sigset_t blocked = action.sa_mask;
    for (int other = 1; other < NSIG; other++)
        if (sigismember(&context->uc_sigmask, other) == 1 || (other == number && !(action.sa_flags & SA_NODEFER)))
            sigaddset(&blocked, other);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
}

/* If it is not in place, a handler of the program's has passed the signal on, with only its number. */
NL_PASSES_ON static void on_signal(int number, siginfo_t *info, void *context)
{
    if (is_in_place() && !listening(info, context) && nl_has_handler(&theirs))
        pass_on(number, info, context);
}

static void set_action(void)
{
    int restarts = nl_has_handler(&theirs) ? theirs.sa_flags & SA_RESTART : SA_RESTART;
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | restarts | (uses_signal_stacks ? SA_ONSTACK : 0)};
    sigfillset(&action.sa_mask);
    *(unsigned long *)&action.sa_mask |= NL_BRIEF_MASK;
    real_sigaction(NL_SAMPLING_SIGNAL, &action, NULL);
}

static void cover(void)
{
    struct sigaction now = present_action();
    if (!is_ours(&now))
        theirs = now;
    set_action();
}

static void avoid_signal_stacks(void)
{
    uses_signal_stacks = false;
    if (is_in_place())
        set_action();
}

/* The kernel needs a few kilobytes for the signal, before the handler can move to its own stack. The thread's ordinary
 * stack may lack them if it is a coroutine's, and a signal stack of the program's may too. So signal stacks are used
 * only where we would hear of a small one in time, or under Go, which has room nowhere else. */
void nl_sampling_signal_take(nl_timer_listener *listener, void (*after_gap)(void))
{
    if (!real_sigaction)
        real_sigaction = __extension__(__typeof__(sigaction) *) nl_find_global_code("sigaction");
    void *watch = dlsym(RTLD_DEFAULT, "nestlog_watch_signal_stacks");
    uses_signal_stacks = watch || dlsym(RTLD_DEFAULT, "crosscall2");
    dlerror();
    if (watch)
        (__extension__(void (*)(void (*)(void))) watch)(avoid_signal_stacks);
    listening = listener;
    on_gap_end = after_gap;
    cover();
    covered = getpid();
}

bool nl_sampling_uses_signal_stacks(void)
{
    return uses_signal_stacks;
}

void nl_sampling_signal_uncover(int number)
{
    if (number != NL_SAMPLING_SIGNAL || !covered)
        return;
    if (covered == getpid())
        uncoverings++;
    if (is_in_place())
        real_sigaction(number, &theirs, NULL);
}

void nl_sampling_signal_cover(int number)
{
    if (number != NL_SAMPLING_SIGNAL || covered != getpid() || coverings == uncoverings)
        return;
    int their_errno = errno;
    cover();
    coverings++;
    on_gap_end();
    errno = their_errno;
}

bool nl_sampling_signal_is_lost(void)
{
    unsigned before = coverings;
    return !is_in_place() && uncoverings == before;
}
