/* What happens on a thread when its timer fires. */
#pragma once

#include <signal.h>
#include <time.h>

#include "sampling/buffer.h"
#include "sampling/sampling_signal.h"

enum { NL_HANDLER_STACK_BYTES = 256 << 10 };

/* A thread that is being sampled. Its pages cost nothing until they are used. */
typedef struct {
    _Alignas(16) char stack[NL_HANDLER_STACK_BYTES]; /* which the handler moves to at once */
    char signal_stack[NL_HANDLER_STACK_BYTES];       /* for a thread that has none */
    uint32_t number;                                 /* below NL_MAX_SAMPLED_THREADS */
    _Atomic uint64_t cpu_ns;                         /* up to which samples stand for its time */
    uint64_t carried_ns; /* of threads that had this number before, since their last sample */
    _Atomic timer_t timer;
    _Atomic long period_ns;
    _Atomic bool fires_once; /* so that it stops if the program takes the signal while no thread of ours can notice */
    nl_python_thread python; /* its id is 0 until the thread has run our code */
    uint64_t torn_stacks;    /* of Python's, in a row */
    nl_sample_buffer buffer;
} nl_sampled_thread;

/* Of each number. They are never freed, since a signal may be on its way. */
extern nl_sampled_thread *_Atomic nl_sampled_threads[NL_MAX_SAMPLED_THREADS];

/* Sets its timer: for one sample while the first work is awaited, and else for good. The first sample comes after
 * `first_ns`. Safe in a signal handler. */
void nl_arm_timer(nl_sampled_thread *thread, long first_ns);

/* A timer that fires once is armed again by its signal, and would stay silent if that was lost. */
void nl_rearm_spent_timer(void);

/* A timer's value is the address of the thread's place in that array. */
nl_timer_listener nl_on_timer;
