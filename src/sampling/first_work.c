#include "sampling/first_work.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

#include "arch/arch.h"
#include "sampling/unwind/libraries.h"

enum { FIRST_WORK_NS = 50000000, OVERDUE_NS = 1000000000 };

static void (*const no_action)(void);
static void (*_Atomic awaited)(void);
static const nl_library *allocator;
static sigset_t blocked_at_start;
static _Atomic uint64_t first_ns, worked_ns;
static _Thread_local volatile bool is_starting __attribute__((tls_model("initial-exec")));

/* An executable that has its own allocator would never be seen outside it. */
bool nl_await_first_work(void (*action)(void))
{
    awaited = no_action;
    if (!action)
        return false;
    allocator = nl_library_of((uintptr_t)dlsym(RTLD_DEFAULT, "calloc"));
    if (!allocator || allocator->is_executable)
        return false;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked_at_start);
    awaited = action;
    return true;
}

bool nl_awaits_first_work(void)
{
    return awaited;
}

bool nl_first_work_is_overdue(void)
{
    return awaited && worked_ns > OVERDUE_NS;
}

static void *act(void *action)
{
    (__extension__(void (*)(void)) action)();
    return NULL;
}

/* Such a handler may itself have interrupted the allocator. While it runs its signal is blocked, unless it was set with
 * SA_NODEFER; and one that is set for a single signal has then been removed. */
static bool may_be_in_programs_handler(const ucontext_t *context)
{
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction action;
        if (sigaction(signal, NULL, &action) != 0)
            continue;
        bool has_yet_to_run = action.sa_flags & SA_RESETHAND && action.sa_handler != SIG_DFL;
        bool was_ever_handled = action.sa_flags & SA_RESETHAND || action.sa_handler != SIG_DFL;
        bool is_blocked = sigismember(&context->uc_sigmask, signal) && !sigismember(&blocked_at_start, signal);
        if (was_ever_handled && !has_yet_to_run && (is_blocked || action.sa_flags & SA_NODEFER))
            return true;
    }
    return false;
}

/* Starting a thread enters the C library, the loader and the allocator. The process has one thread, so it is in none of
 * them unless the signal has interrupted their code. Nor has it loaded any library since its start, such as UCX, which
 * rewrites mmap as it loads: that, like a second thread, would have ended the wait. */
static bool may_start_thread(const ucontext_t *context)
{
    const nl_library *library = nl_library_of(nl_registers_at_signal(context).code);
    return library && library->role == NL_PROGRAMS_CODE && library != allocator && !may_be_in_programs_handler(context);
}

static void start_thread(void)
{
    void (*action)(void) = atomic_exchange(&awaited, no_action);
    pthread_t thread;
    is_starting = true;
    if (action && pthread_create(&thread, NULL, act, __extension__(void *) action) == 0)
        pthread_detach(thread);
    is_starting = false;
}

void nl_note_large_heap(const void *caller)
{
    if (nl_role_at((uintptr_t)caller) == NL_PROGRAMS_CODE)
        start_thread();
}

void nl_count_first_work(const ucontext_t *context, uint64_t cpu_ns)
{
    if (!awaited)
        return;
    first_ns = first_ns ? first_ns : cpu_ns;
    worked_ns = cpu_ns - first_ns;
    if (worked_ns >= FIRST_WORK_NS && may_start_thread(context))
        start_thread();
}

bool nl_is_starting_first_work(void)
{
    return is_starting;
}
