/* What happens on a thread when its timer fires. */
#pragma once

#include <signal.h>

#include "sampling/ring.h"

/* SIGWINCH is ignored by default, so it does no harm once the program has reset its handlers. A handler that the
 * program sets for it also tolerates a spurious one. SIGURG is ignored too, but PETSc's handler for that aborts. */
#define NL_SAMPLING_SIGNAL SIGWINCH

enum { NL_SIGNAL_STACK_BYTES = 256 << 10 };

/* A thread that is being sampled. Its pages cost nothing until they are used. */
typedef struct {
    char signal_stack[NL_SIGNAL_STACK_BYTES];
    uint32_t number; /* below NL_MAX_SAMPLED_THREADS */
    uint64_t cpu_ns; /* up to which samples stand for its time */
    nl_ring ring;
} nl_sampled_thread;

/* Of each number. They are never freed, since a signal may be on its way. */
extern nl_sampled_thread *_Atomic nl_sampled_threads[NL_MAX_SAMPLED_THREADS];

/* The handler, for SA_SIGINFO and SA_ONSTACK. A timer's value is the address of the thread's place in that array. */
void nl_on_timer(int signal, siginfo_t *info, void *context);
bool nl_on_timer_is_set(void);
