/* Programs with a use of their own for the signal that sampling takes. The argument names one. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "spin.h"

static void (*previous)(int, void *, void *);

/* As readline does. What lies where the other arguments would be is not an address. */
static void pass_on(int number)
{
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

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "chain") == 0) {
        struct sigaction old;
        sigaction(SIGWINCH, NULL, &old);
        memcpy(&previous, &old.sa_handler, sizeof previous);
        signal(SIGWINCH, pass_on);
        raise(SIGWINCH);
        return puts("done") == EOF;
    }
    sigset_t all;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    pthread_create(&thread, NULL, wait_for_signals, NULL);
    return pthread_join(thread, NULL);
}
