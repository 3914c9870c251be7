#include "runtime/endings/signals.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/own_stack.h"
#include "base/sigaction.h"

static const int numbers[NL_ENDING_CAUSES] = {
    [NL_ENDED_BY_SIGTERM] = SIGTERM, [NL_ENDED_BY_SIGINT] = SIGINT,   [NL_ENDED_BY_SIGHUP] = SIGHUP,
    [NL_ENDED_BY_SIGXCPU] = SIGXCPU, [NL_ENDED_BY_SIGABRT] = SIGABRT, [NL_ENDED_BY_SIGSEGV] = SIGSEGV,
    [NL_ENDED_BY_SIGBUS] = SIGBUS,   [NL_ENDED_BY_SIGILL] = SIGILL,   [NL_ENDED_BY_SIGFPE] = SIGFPE,
};

/* DISPLACED: code that we could not redirect has replaced our handler. It may yet call that as the one that came before
 * its own, or put it back, so the action that ours stands for must stay as it is. */
static _Atomic enum { BARE, COVERED, DISPLACED } states[NL_ENDING_CAUSES];
static struct sigaction theirs[NL_ENDING_CAUSES];
static nl_signal_listener *_Atomic listening;

/* The process whose signals are covered, or 0. A child of vfork shares this memory, and must not write to it. */
static _Atomic pid_t covered;

static _Atomic pid_t dying; /* the process, once a fatal signal has come */
static void *own_signal_stack;

/* Where the kernel put the latest signal on this thread's stack. It goes to the same place when it comes again. */
static _Thread_local uintptr_t signal_frame __attribute__((tls_model("initial-exec")));

static nl_ending_cause cause_of(int number)
{
    for (nl_ending_cause cause = 0; cause < NL_ENDING_CAUSES; cause++)
        if (numbers[cause] == number)
            return cause;
    return NL_NO_ENDING;
}

/* The instruction runs again when the handler returns. */
static bool will_recur(nl_ending_cause cause, const siginfo_t *info)
{
    bool is_about_other_memory = cause == NL_ENDED_BY_SIGBUS && info->si_code == BUS_MCEERR_AO;
    return nl_is_fault(cause) && info->si_code > 0 && info->si_code != SI_KERNEL && !is_about_other_memory;
}

/* It arrives when the handler returns. If sigsuspend had let it in only for the while, that would be too late. */
static void send_again(int number, siginfo_t *info, const ucontext_t *context)
{
    if (!info || syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), number, info) != 0)
        raise(number);
    if (context && sigismember(&context->uc_sigmask, number)) {
        sigset_t blocked = context->uc_sigmask;
        sigdelset(&blocked, number);
        sigprocmask(SIG_SETMASK, &blocked, NULL);
    }
}

/* For the code that has displaced us. */
static void pass_on(nl_ending_cause cause, siginfo_t *info, void *context)
{
    const struct sigaction *action = &theirs[cause];
    if (nl_has_handler(action) && action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(numbers[cause], info, context);
    else if (nl_has_handler(action))
        action->sa_handler(numbers[cause]);
    else if (nl_is_fault(cause)) /* which would else recur for ever */
        __sigaction(numbers[cause], action, NULL);
}

/* Without us, no handler of the program's would have had that stack. The change takes effect when ours returns. */
static void drop_signal_stack(ucontext_t *context)
{
    if (own_signal_stack && context->uc_stack.ss_sp == own_signal_stack)
        context->uc_stack.ss_flags = SS_DISABLE;
}

/* The action is no longer ours either if the same signal has come to another thread just before. */
static void on_signal(int number, siginfo_t *info, void *data)
{
    int their_errno = errno;
    nl_ending_cause cause = cause_of(number);
    struct sigaction now;
    __sigaction(number, NULL, &now);
    bool is_ours = now.sa_sigaction == on_signal, is_fatal = !nl_has_handler(&theirs[cause]);
    if (!is_ours && nl_has_handler(&now) && now.sa_handler != theirs[cause].sa_handler) {
        pass_on(cause, info, data);
        return;
    }
    /* Code that has displaced us may have put us back with `signal`, and then there are no more arguments. */
    ucontext_t *context = is_ours && !(now.sa_flags & SA_SIGINFO) ? NULL : data;
    if (is_fatal)
        dying = getpid();
    listening(cause, is_fatal, context ? &context->uc_sigmask : &now.sa_mask);
    signal_frame = (uintptr_t)context;
    nl_signal_uncover(number);
    if (context && number == SIGSEGV)
        drop_signal_stack(context);
    if (!context || !will_recur(cause, info))
        send_again(number, context ? info : NULL, context);
    errno = their_errno;
}

void nl_signal_uncover(int number)
{
    nl_ending_cause cause = cause_of(number);
    struct sigaction now;
    if (!cause || __sigaction(number, NULL, &now) != 0)
        return;
    bool is_ours = now.sa_sigaction == on_signal;
    if (covered == getpid() && (is_ours || states[cause] == COVERED))
        states[cause] = is_ours ? BARE : DISPLACED;
    if (is_ours)
        __sigaction(number, &theirs[cause], NULL);
}

/* The first process of a container is spared the signals that others send it, unless it handles them. A signal stack
 * may be too small for any handler, so it is used only if the program wants it, or the ordinary stack may be full. */
void nl_signal_cover(int number)
{
    nl_ending_cause cause = cause_of(number);
    struct sigaction now;
    if (!cause || covered != getpid() || states[cause] == DISPLACED || __sigaction(number, NULL, &now) != 0)
        return;
    bool is_ignored = now.sa_handler == SIG_IGN || (covered == 1 && now.sa_handler == SIG_DFL && !nl_is_fault(cause));
    if (is_ignored || now.sa_sigaction == on_signal)
        return;
    theirs[cause] = now;
    struct sigaction ours = {.sa_sigaction = on_signal,
                             .sa_flags = SA_SIGINFO | (now.sa_flags & (SA_RESTART | SA_ONSTACK)) |
                                         (number == SIGSEGV ? SA_ONSTACK : 0)};
    sigfillset(&ours.sa_mask);
    __sigaction(number, &ours, NULL);
    states[cause] = COVERED;
}

/* For an overflow of the main thread's stack. Any handler that asks for a signal stack will run there too. Only with
 * that flag may a handler on the stack drop it. */
static void give_signal_stack(void)
{
    const int auto_disarm = INT_MIN; /* SS_AUTODISARM, which the C library does not define */
    stack_t present;
    if (own_signal_stack || syscall(SYS_gettid) != getpid() || sigaltstack(NULL, &present) != 0 ||
        !(present.ss_flags & SS_DISABLE))
        return;
    own_signal_stack = nl_map_stack();
    if (own_signal_stack)
        sigaltstack(&(stack_t){.ss_sp = own_signal_stack, .ss_size = NL_STACK_BYTES, .ss_flags = auto_disarm}, NULL);
}

void nl_signals_cover(nl_signal_listener *listener)
{
    listening = listener;
    covered = getpid();
    give_signal_stack();
    for (nl_ending_cause cause = 0; cause < NL_ENDING_CAUSES; cause++)
        nl_signal_cover(numbers[cause]);
}

void nl_signals_uncover(void)
{
    for (nl_ending_cause cause = 0; cause < NL_ENDING_CAUSES; cause++)
        nl_signal_uncover(numbers[cause]);
    covered = 0;
}

/* A program may also block the signal after its handler has returned. That of a fault may be on another stack. */
bool nl_signal_is_being_handled(nl_ending_cause cause, const sigset_t *mask)
{
    return numbers[cause] && sigismember(mask, numbers[cause]) &&
           (nl_is_fault(cause) || (uintptr_t)__builtin_frame_address(0) < signal_frame);
}

void nl_signals_give_way(void)
{
    enum { MOST_SECONDS = 10 };
    for (int i = 0; i < MOST_SECONDS && dying == getpid(); i++)
        poll(NULL, 0, 1000);
}
