#include "sampling/signal_handler.h"

#include <errno.h>
#include <time.h>

#include "arch/arch.h"
#include "base/nanoseconds.h"
#include "recorder/thread.h"
#include "sampling/first_work.h"
#include "sampling/whereabouts.h"

nl_sampled_thread *_Atomic nl_sampled_threads[NL_MAX_SAMPLED_THREADS];

void nl_arm_timer(nl_sampled_thread *thread, long first_ns)
{
    thread->fires_once = nl_awaits_first_work();
    struct itimerspec when = {.it_value.tv_nsec = first_ns,
                              .it_interval.tv_nsec = thread->fires_once ? 0 : thread->period_ns};
    timer_settime(thread->timer, 0, &when, NULL);
}

void nl_rearm_spent_timer(void)
{
    nl_sampled_thread *first = nl_sampled_threads[0]; /* a process that awaits its first work has no other */
    struct itimerspec left;
    if (first && first->fires_once && timer_gettime(first->timer, &left) == 0 && !nl_timespec_ns(left.it_value))
        nl_arm_timer(first, first->period_ns);
}

typedef struct {
    nl_sampled_thread *thread;
    const ucontext_t *context;
} interruption;

/* False if the buffer has no room, or Python was changing its frames. If that goes on, they are left out. */
static bool put_sample(const interruption *at, const nl_whereabouts *place, uint64_t ns)
{
    enum { MOST_TORN_STACKS = 3 };
    size_t room;
    nl_stack_sample *sample = nl_buffer_reserve(&at->thread->buffer, &room);
    nl_mixed_stack mixed;
    at->thread->python.id = pthread_self();
    at->thread->torn_stacks =
        nl_python_stack_read(&mixed.python, &at->thread->python) ? 0 : at->thread->torn_stacks + 1;
    if (!sample || (at->thread->torn_stacks && at->thread->torn_stacks <= MOST_TORN_STACKS))
        return false;
    sample->anchor = place->anchor;
    sample->ns = ns;
    sample->at_ns = place->has_timeline ? nl_system_ns() : 0;
    sample->generation = __atomic_load_n(&nl_process.shared.generation, __ATOMIC_RELAXED);
    if (!nl_sample_unwind(sample, room, at->context, &mixed, place->event))
        return false;
    nl_buffer_put(&at->thread->buffer, sample);
    return true;
}

/* If it cannot be put in the buffer, the next sample stands for this one's time too. */
static void take_sample(void *context)
{
    const interruption *at = context;
    int their_errno = errno;
    nl_whereabouts place = nl_whereabouts_of(nl_this_handler, at->thread->number);
    uint64_t cpu_ns = nl_read_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t ns = nl_ticks_between(at->thread->cpu_ns, cpu_ns);
    if (place.is_hidden || (place.event && place.event->is_leaf) || put_sample(at, &place, ns))
        at->thread->cpu_ns = cpu_ns;
    nl_count_first_work(at->context, cpu_ns);
    if (at->thread->fires_once)
        nl_arm_timer(at->thread, at->thread->period_ns);
    errno = their_errno;
}

bool nl_on_timer(const siginfo_t *info, ucontext_t *context)
{
    uintptr_t offset = (uintptr_t)info->si_value.sival_ptr - (uintptr_t)nl_sampled_threads;
    if (info->si_code != SI_TIMER || offset >= sizeof nl_sampled_threads)
        return false;
    if (nl_is_off())
        return true;
    nl_sampled_thread *thread = nl_sampled_threads[offset / sizeof *nl_sampled_threads];
    stack_t *signal_stack = &context->uc_stack; /* which takes effect when the handler returns */
    if (nl_sampling_uses_signal_stacks() && (signal_stack->ss_flags & SS_DISABLE || !signal_stack->ss_size))
        *signal_stack = (stack_t){.ss_sp = thread->signal_stack, .ss_size = sizeof thread->signal_stack};
    nl_call_on_stack(thread->stack + sizeof thread->stack, take_sample,
                     &(interruption){.thread = thread, .context = context});
    return true;
}
