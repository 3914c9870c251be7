#include "base/bounded_call.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/guest.h"
#include "base/launch.h"

/* clone, by the name that the thread sanitizer does not take for a fork. */
int __clone(int (*)(void *), void *stack, int flags, void *argument, ...); /* NOLINT(bugprone-reserved-identifier) */

static _Alignas(16) char stack[256 << 10];
static bool may_clone;
static atomic_flag is_in_use = ATOMIC_FLAG_INIT; /* the stack, and `call` */
static _Thread_local bool is_inside __attribute__((tls_model("initial-exec")));

static struct {
    void (*function)(void *context);
    void *context;
} call;

/* Valgrind ends a program that makes such a process. */
__attribute__((constructor)) static void check_for_valgrind(void)
{
    may_clone = !nl_is_under_valgrind();
}

static int make_call(void *unused)
{
    (void)unused;
    call.function(call.context);
    return 0;
}

static void sleep_a_millisecond(void)
{
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* The child has this thread's variables too, errno among them. These system calls succeed, and so touch none. */
static bool wait_for(pid_t child, int patience_ms)
{
    for (int waited_ms = 0; syscall(SYS_wait4, child, NULL, WNOHANG | __WALL, NULL) == 0; waited_ms++) {
        if (waited_ms == patience_ms)
            return false;
        sleep_a_millisecond();
    }
    return true;
}

/* The flags name no signal for the child's end, so the program gets no SIGCHLD, and its wait never sees the child. */
bool nl_call_within(int patience_ms, void (*function)(void *context), void *context)
{
    enum { DYING_MS = 20 };
    if (is_inside) {
        function(context);
        return true;
    }
    for (; atomic_flag_test_and_set(&is_in_use); sleep_a_millisecond())
        if (patience_ms-- == 0)
            return false;
    is_inside = true;
    call.function = function;
    call.context = context;
    nl_own_work++;
    pid_t child = may_clone ? __clone(make_call, stack + sizeof stack, CLONE_VM | CLONE_UNTRACED, NULL) : -1;
    if (child < 0)
        nl_call_on_stack(stack + sizeof stack, function, context);
    bool has_returned = child < 0 || wait_for(child, patience_ms);
    if (!has_returned) {
        kill(child, SIGKILL);
        wait_for(child, DYING_MS);
    }
    nl_own_work--;
    is_inside = false;
    atomic_flag_clear(&is_in_use);
    return has_returned;
}
