/* Threads come and go, and mark events, while they are sampled and the main thread takes snapshots and resets. */
#include <nestlog.h>
#include <pthread.h>
#include <signal.h>

#include "spin.h"

enum { THREADS = 3, GENERATIONS = 3, SIGNAL_STACK_BYTES = 1 << 20 };

static char signal_stacks[THREADS][SIGNAL_STACK_BYTES];

OWN_FRAME void kernel(void)
{
    SPIN(0.005);
}

/* It brings a signal stack, because the thread sanitizer keeps the sampler from setting one. */
OWN_FRAME void *work(void *signal_stack)
{
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
    for (int i = 0; i < 20; i++) {
        NESTLOG_SCOPE("task");
        kernel();
    }
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    return NULL;
}

int main(void)
{
    nestlog_init(MPI_COMM_NULL);
    for (int generation = 0; generation < GENERATIONS; generation++) {
        pthread_t threads[THREADS];
        nestlog_reset();
        for (int i = 0; i < THREADS; i++)
            pthread_create(&threads[i], NULL, work, signal_stacks[i]);
        for (int i = 0; i < 20; i++) {
            SPIN(0.005);
            nestlog_reduce(MPI_COMM_NULL, NULL);
        }
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    return nestlog_finalize();
}
