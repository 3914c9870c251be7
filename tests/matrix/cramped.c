/* An MPI program that leaves a tool little room. The argument names the function to run. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "../stacks/spin.h"

OWN_FRAME void work(void)
{
    SPIN(0.3);
}

/* With a guard page below it, as Rust's runtime makes one. */
OWN_FRAME void signal_stack(void)
{
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages, 4096, PROT_NONE);
    stack_t stack = {.ss_sp = pages + 4096, .ss_size = 2048};
    if (sigaltstack(&stack, NULL) != 0) { /* a processor with large registers needs more */
        stack.ss_size = 4096;
        sigaltstack(&stack, NULL);
    }
    work();
    sigaltstack(NULL, &stack);
    puts(stack.ss_size > 4096 ? "the signal stack was replaced" : "done");
}

OWN_FRAME void sandbox(void)
{
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &(struct sock_fprog){.len = 4, .filter = steps});
    work();
    puts("done");
}

/* More than a sample copies. */
OWN_FRAME void deep_frames(void)
{
    volatile char array[600 << 10];
    array[0] = 1;
    work();
    printf("%d\n", array[0]);
}

static void count_up(void)
{
    for (volatile int turn = 0; turn < 100000000; turn++)
        continue;
}

/* Its stack has no room for a signal. The work before it lets the sampler give the thread a signal stack. */
static void coroutine(void)
{
    static ucontext_t outside, inside;
    char *pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages, 4096, PROT_NONE);
    work();
    getcontext(&inside);
    inside.uc_stack = (stack_t){.ss_sp = pages + 4096, .ss_size = 768};
    inside.uc_link = &outside;
    makecontext(&inside, count_up, 0);
    swapcontext(&outside, &inside);
    puts("done");
}

static void *run_mpi(void *unused)
{
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &(int){0});
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return unused;
}

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "small_stack") == 0) {
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, 96 << 10);
        return pthread_create(&thread, &attributes, run_mpi, NULL) || pthread_join(thread, NULL);
    }
    MPI_Init(&argc, &argv);
    if (strcmp(argv[1], "signal_stack") == 0)
        signal_stack();
    else if (strcmp(argv[1], "sandbox") == 0)
        sandbox();
    else if (strcmp(argv[1], "coroutine") == 0)
        coroutine();
    else
        deep_frames();
    return MPI_Finalize();
}
