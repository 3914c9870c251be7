/* A sample of a thread that is blocked in the kernel, taken without waking it. The kernel gives its system call, its
 * stack pointer and its instruction, and its stack stays as it is while it does not run. */
#pragma once

#include "base/descriptors.h"
#include "sampling/sample.h"
#include "sampling/whereabouts.h"

typedef enum {
    NL_SEEN_RUNNING,
    NL_SEEN_NOTHING,     /* the kernel does not show its state */
    NL_SEEN_PASSED_OVER, /* blocked where no sample belongs: in a call that is timed, paused, or idle in a pool */
    NL_SEEN_BLOCKED
} nl_thread_state;

/* With NL_SEEN_BLOCKED the sample is filled in, but for its times. The caller must make sure that the thread has not
 * run since before it found its whereabouts. `state_file` is as in nl_task_read. For one thread at a time. */
nl_thread_state nl_sample_blocked(pid_t thread, nl_held_file *state_file, nl_python_thread *python,
                                  const nl_whereabouts *place, nl_stack_sample *sample);
