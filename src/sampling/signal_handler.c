#include "sampling/signal_handler.h"

#include <dlfcn.h>
#include <errno.h>
#include <time.h>

#include "base/nanoseconds.h"
#include "base/own_stack.h"
#include "recorder/thread.h"
#include "sampling/first_work.h"

nl_sampled_thread *_Atomic nl_sampled_threads[NL_MAX_SAMPLED_THREADS];

static uint64_t anchor_of(const nl_sampled_thread *thread, const nl_handler *handler)
{
    if (handler->top && (handler->number == 0 || (handler->top != handler->levels && !nl_handler_is_idle(handler))))
        return nl_pair(NL_ANCHOR | handler->number, (int32_t)handler->top->index);
    uint32_t number = handler->top ? handler->number : NL_NO_HANDLER | thread->number;
    return nl_pair(NL_ANCHOR | NL_OUTSIDE_EVENTS | number, (int32_t)nl_process.stage);
}

void nl_arm_timer(nl_sampled_thread *thread)
{
    thread->fires_once = nl_awaits_first_work();
    struct itimerspec when = {.it_value.tv_nsec = thread->period_ns,
                              .it_interval.tv_nsec = thread->fires_once ? 0 : thread->period_ns};
    timer_settime(thread->timer, 0, &when, NULL);
}

typedef struct {
    nl_sampled_thread *thread;
    const ucontext_t *context;
} interruption;

/* False if the buffer has no room. */
static bool put_sample(const interruption *at, const nl_handler *handler, const nl_call_site *event, uint64_t ns)
{
    size_t room;
    nl_stack_sample *sample = nl_buffer_reserve(&at->thread->buffer, &room);
    if (!sample)
        return false;
    sample->anchor = anchor_of(at->thread, handler);
    sample->ns = ns;
    sample->at_ns = handler->top && handler->number == 0 && !handler->shared.clock.is_users ? nl_system_ns() : 0;
    sample->generation = __atomic_load_n(&nl_process.shared.generation, __ATOMIC_RELAXED);
    if (!nl_sample_unwind(sample, room, at->context, event))
        return false;
    nl_buffer_put(&at->thread->buffer, sample);
    return true;
}

/* An MPI call stays a leaf, a wait for the GPU stays in its event, and a pause hides all. If the buffer is full, the
 * next sample stands for this one's time too. */
static void take_sample(void *context)
{
    const interruption *at = context;
    int their_errno = errno;
    const nl_handler *handler = nl_this_handler;
    bool knows_site = handler->sites && !nl_handler_is_idle(handler);
    const nl_call_site *event = knows_site ? handler->sites->of_level[handler->top - handler->levels] : NULL;
    uint64_t cpu_ns = nl_read_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t ns = nl_ticks_between(at->thread->cpu_ns, cpu_ns);
    bool is_hidden = handler->pauses || handler->is_fencing || (event && event->is_mpi_call);
    if (is_hidden || put_sample(at, handler, event, ns))
        at->thread->cpu_ns = cpu_ns;
    nl_count_first_work(at->context, cpu_ns);
    if (at->thread->fires_once)
        nl_arm_timer(at->thread);
    errno = their_errno;
}

static void on_timer(int signal, siginfo_t *info, void *context);

static _Atomic bool uses_signal_stacks;

static void set_action(void)
{
    struct sigaction action = {.sa_sigaction = on_timer,
                               .sa_flags = SA_SIGINFO | SA_RESTART | (uses_signal_stacks ? SA_ONSTACK : 0)};
    sigfillset(&action.sa_mask);
    sigaction(NL_SAMPLING_SIGNAL, &action, NULL);
}

static void avoid_signal_stacks(void)
{
    uses_signal_stacks = false;
    if (nl_on_timer_is_set())
        set_action();
}

/* The kernel needs a few kilobytes for the signal, before the handler can move to its own stack. The thread's ordinary
 * stack may lack them if it is a coroutine's, and a signal stack of the program's may too. So signal stacks are used
 * only where we would hear of a small one in time, or under Go, which has room nowhere else. */
void nl_on_timer_set(void)
{
    void *watch = dlsym(RTLD_DEFAULT, "nestlog_watch_signal_stacks");
    uses_signal_stacks = watch || dlsym(RTLD_DEFAULT, "crosscall2");
    dlerror();
    if (watch)
        (__extension__(void (*)(void (*)(void))) watch)(avoid_signal_stacks);
    set_action();
}

bool nl_on_timer_is_set(void)
{
    struct sigaction action;
    return sigaction(NL_SAMPLING_SIGNAL, NULL, &action) == 0 && action.sa_sigaction == on_timer &&
           action.sa_flags & SA_SIGINFO;
}

static void on_timer(int signal, siginfo_t *info, void *context)
{
    (void)signal;
    if (!nl_on_timer_is_set()) /* a handler of the program's has passed the signal on, with only its number */
        return;
    uintptr_t offset = (uintptr_t)info->si_value.sival_ptr - (uintptr_t)nl_sampled_threads;
    if (info->si_code != SI_TIMER || offset >= sizeof nl_sampled_threads || nl_is_off())
        return;
    nl_sampled_thread *thread = nl_sampled_threads[offset / sizeof *nl_sampled_threads];
    stack_t *signal_stack = &((ucontext_t *)context)->uc_stack; /* which takes effect when the handler returns */
    if (uses_signal_stacks && (signal_stack->ss_flags & SS_DISABLE || !signal_stack->ss_size))
        *signal_stack = (stack_t){.ss_sp = thread->signal_stack, .ss_size = sizeof thread->signal_stack};
    nl_call_on_stack(thread->stack + sizeof thread->stack, take_sample,
                     &(interruption){.thread = thread, .context = context});
}
