/* A thread's Python frames. Each call of the interpreter's loop keeps a structure on the native stack, and its address
 * says which native frame runs which of Python's. So no function of the interpreter has to be known by name.
 *
 * All but the last function are safe in a signal handler, but set errno. */
#pragma once

#include <pthread.h>

#include "sampling/python/frame.h"
#include "sampling/unwind/unwinder.h"

typedef struct {
    uint32_t count;
    bool is_whole;                        /* it reaches the outermost frame */
    bool is_workers;                      /* that is where a worker started, and what lies above is its parent's */
    nl_stack_word frames[NL_MOST_FRAMES]; /* from the innermost: a place in its native frame, and the frame */
} nl_python_stack;

/* Whose stack it is. */
typedef struct {
    _Atomic pthread_t id;
    _Atomic uintptr_t state; /* where Python had its state the last time; it may start as 0 */
} nl_python_thread;

/* False, with no frames, if they are changing or make no sense. The thread must be the caller, or not be running. */
bool nl_python_stack_read(nl_python_stack *stack, nl_python_thread *thread);

/* The same for the calling thread, and far quicker. It trusts the frames, so the other function must have found some
 * below this very native stack before, outside a signal handler. */
void nl_python_stack_read_again(nl_python_stack *stack);
