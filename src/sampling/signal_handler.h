/* What happens on a thread when its timer fires. */
#pragma once

#include <signal.h>
#include <time.h>

#include "sampling/buffer.h"

/* SIGWINCH is ignored by default, so it does no harm once the program has reset its handlers. A handler that the
 * program sets for it also tolerates a spurious one. SIGURG is ignored too, but PETSc's handler for that aborts. */
#define NL_SAMPLING_SIGNAL SIGWINCH

enum { NL_HANDLER_STACK_BYTES = 256 << 10 };

/* A thread that is being sampled. Its pages cost nothing until they are used. */
typedef struct {
    _Alignas(16) char stack[NL_HANDLER_STACK_BYTES]; /* which the handler moves to at once */
    char signal_stack[NL_HANDLER_STACK_BYTES];       /* for a thread that has none */
    uint32_t number;                                 /* below NL_MAX_SAMPLED_THREADS */
    uint64_t cpu_ns;                                 /* up to which samples stand for its time */
    _Atomic timer_t timer;
    _Atomic long period_ns;
    _Atomic bool
        fires_once; /* so it stops by itself if the program takes the signal before we have a thread to notice */
    nl_sample_buffer buffer;
} nl_sampled_thread;

/* Of each number. They are never freed, since a signal may be on its way. */
extern nl_sampled_thread *_Atomic nl_sampled_threads[NL_MAX_SAMPLED_THREADS];

/* Sets its timer: for one sample while the first work is awaited, and else for good. Safe in a signal handler. */
void nl_arm_timer(nl_sampled_thread *thread);

/* Sets the handler. A timer's value is the address of the thread's place in that array. */
void nl_on_timer_set(void);
bool nl_on_timer_is_set(void);
