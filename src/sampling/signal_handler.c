#include "sampling/signal_handler.h"

#include <errno.h>
#include <time.h>

#include "recorder/callers/call_sites.h"
#include "recorder/jobs.h"
#include "recorder/thread.h"

nl_sampled_thread *_Atomic nl_sampled_threads[NL_MAX_SAMPLED_THREADS];

enum { LEAST_STACK_BYTES = 32 << 10, FRAMES_OF_A_BROKEN_STACK = 32 };

__attribute__((noinline)) static void unwind(nl_stack_sample *sample, const ucontext_t *context,
                                             const nl_call_site *event)
{
    nl_unwinder unwinder;
    nl_frame_words left;
    uint32_t count = 0, next = 0;
    nl_unwind_from_signal(&unwinder, context);
    while (count < NL_MOST_FRAMES && !sample->is_whole) {
        sample->frames[count++] = unwinder.code;
        nl_unwind_result result = nl_unwind_frame(&unwinder, &left);
        if (result == NL_STUCK)
            break;
        sample->is_whole = result == NL_AT_THE_TOP || nl_call_site_has_frame(event, &left, &next);
        if (sample->is_whole)
            count = result == NL_AT_THE_TOP ? nl_frames_below_start(sample->frames, count) : count - 1;
    }
    sample->frame_count = (uint16_t)(sample->is_whole ? count : NL_MIN(count, FRAMES_OF_A_BROKEN_STACK));
}

static uint64_t anchor_of(const nl_sampled_thread *thread, const nl_handler *handler)
{
    if (handler->top && (handler->number == 0 || (handler->top != handler->levels && !nl_handler_is_idle(handler))))
        return nl_pair(NL_ANCHOR | handler->number, (int32_t)handler->top->index);
    uint32_t number = handler->top ? handler->number : NL_NO_HANDLER | thread->number;
    return nl_pair(NL_ANCHOR | NL_OUTSIDE_EVENTS | number, (int32_t)nl_process.stage);
}

/* An MPI call stays a leaf, a wait for the GPU stays in its event, and a pause hides all. If the ring is full, the next
 * sample stands for this one's time too.
 */
__attribute__((noinline)) static void take_sample(nl_sampled_thread *thread, const ucontext_t *context, bool has_room)
{
    const nl_handler *handler = nl_this_handler;
    const nl_call_site *event = handler->sites && !nl_handler_is_idle(handler)
                                    ? handler->sites->of_level[handler->top - handler->levels]
                                    : NULL;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    uint64_t cpu_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    nl_stack_sample sample;
    sample.anchor = anchor_of(thread, handler);
    sample.ns = nl_ticks_between(thread->cpu_ns, cpu_ns);
    sample.at_ns = handler->top && handler->number == 0 && !handler->shared.clock.is_users ? nl_system_ns() : 0;
    sample.generation = __atomic_load_n(&nl_process.shared.generation, __ATOMIC_RELAXED);
    sample.frame_count = 0;
    sample.is_whole = false;
    bool is_hidden = handler->pauses || handler->is_fencing || (event && event->is_mpi_call);
    if (!is_hidden && has_room)
        unwind(&sample, context, event);
    if (is_hidden || nl_ring_put(&thread->ring, &sample))
        thread->cpu_ns = cpu_ns;
}

bool nl_on_timer_is_set(void)
{
    struct sigaction action;
    return sigaction(NL_SAMPLING_SIGNAL, NULL, &action) == 0 && action.sa_sigaction == nl_on_timer &&
           action.sa_flags & SA_SIGINFO;
}

void nl_on_timer(int signal, siginfo_t *info, void *context)
{
    (void)signal;
    if (!nl_on_timer_is_set()) /* a handler of the program's has passed the signal on, with only its number */
        return;
    uintptr_t offset = (uintptr_t)info->si_value.sival_ptr - (uintptr_t)nl_sampled_threads;
    if (info->si_code != SI_TIMER || offset >= sizeof nl_sampled_threads || nl_is_off())
        return;
    nl_sampled_thread *thread = nl_sampled_threads[offset / sizeof *nl_sampled_threads];
    stack_t *stack = &((ucontext_t *)context)->uc_stack;
    if (stack->ss_flags & SS_DISABLE || !stack->ss_size) { /* the thread's own may be small; returning sets this one */
        *stack = (stack_t){.ss_sp = thread->signal_stack, .ss_size = sizeof thread->signal_stack};
        return;
    }
    int their_errno = errno;
    size_t room = (size_t)((char *)__builtin_frame_address(0) - (char *)stack->ss_sp);
    if (room >= 2 * sizeof(nl_stack_sample))
        take_sample(thread, context, room >= LEAST_STACK_BYTES);
    errno = their_errno;
}
