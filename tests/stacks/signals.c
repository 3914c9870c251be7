/* Programs with a use of their own for the signal that sampling takes. The argument names one. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "spin.h"

static void (*previous)(int, void *, void *);

/* As readline does. What lies where the other arguments would be is not an address. */
static void pass_on(int number)
{
    if (previous)
        previous(number, (void *)8, (void *)8);
}

static void *wait_for_signals(void *unused)
{
    sigset_t all;
    sigfillset(&all);
    int strays = 0;
    for (int round = 0; round < 3; round++) {
        strays += sigtimedwait(&all, NULL, &(struct timespec){.tv_nsec = 300000000}) > 0;
        SPIN(0.01);
    }
    printf("%d strays\n", strays);
    return unused;
}

static void *work(void *unused)
{
    SPIN(0.3);
    return unused;
}

/* As the C library does within pthread_create, where a thread may lose its core. */
static void *work_after_a_pause(void *unused)
{
    long all = -1, before;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    usleep(300000);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof all);
    return work(unused);
}

int main(int argc, char **argv)
{
    const char *scene = argc > 1 ? argv[1] : "";
    if (strcmp(scene, "chain") == 0) {
        struct sigaction old;
        syscall(SYS_rt_sigaction, SIGWINCH, NULL, &old,
                sizeof(long)); /* which shows ours, and starts with the handler */
        memcpy(&previous, &old.sa_handler, sizeof previous);
        (__extension__(__typeof__(signal) *) dlsym(RTLD_DEFAULT, "signal"))(SIGWINCH, pass_on); /* not redirected */
        raise(SIGWINCH);
        return puts("done") == EOF;
    }
    if (strcmp(scene, "handle") == 0) {
        signal(SIGWINCH, SIG_IGN);
        SPIN(0.3);
        return 0;
    }
    if (strcmp(scene, "ask") == 0) { /* as Python does once, as it starts */
        for (struct sigaction old; clock() < CLOCKS_PER_SEC / 20;)
            sigaction(SIGWINCH, NULL, &old);
        SPIN(0.3);
        return 0;
    }
    pthread_t thread;
    if (strcmp(scene, "pause") == 0)
        return pthread_create(&thread, NULL, work_after_a_pause, NULL) || pthread_join(thread, NULL);
    sigset_t all;
    sigfillset(&all);
    if (strcmp(scene, "take") == 0) /* behind the C library's back */
        syscall(SYS_rt_sigaction, SIGWINCH, (long[4]){(long)SIG_IGN}, NULL, sizeof(long));
    else if (strcmp(scene, "refuse") == 0)
        setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0});
    else
        pthread_sigmask(SIG_BLOCK, &all, NULL);
    pthread_create(&thread, NULL, strcmp(scene, "wait") == 0 ? wait_for_signals : work, NULL);
    return pthread_join(thread, NULL);
}
