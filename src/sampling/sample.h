/* A sample of a call stack. The signal handler unwinds as far as it knows the code. If it comes to an address whose row
 * of call frame information has not been learnt, it copies the rest of the stack, and the library's thread goes on. */
#pragma once

#include "profile/name.h"
#include "recorder/callers/call_sites.h"

typedef struct {
    uint64_t anchor; /* as in nl_sampled_frame */
    uint64_t ns;
    uint64_t at_ns;       /* on the timeline's clock, if this is the main thread; else 0 */
    uintptr_t event_code; /* where it was in the function that began the open event, or 0 */
    int descriptor;       /* as in nl_registers */
    uint32_t generation;
    uint32_t bytes; /* with the frames that are in use, and the rest of the stack if that follows them */
    uint16_t frame_count;
    nl_activity activity;
    bool is_whole; /* it reaches the event, or the top of the stack */
    bool has_rest;
    uintptr_t frames[NL_MOST_FRAMES]; /* from the innermost: addresses, and Python's frames */
} nl_stack_sample;

/* Gives it its frames and its size, within `room`. `mixed` has the thread's Python frames. `event` is where the open
 * event began, or NULL. False if there is too little room. Safe in a signal handler, but sets errno. */
bool nl_sample_unwind(nl_stack_sample *sample, size_t room, const ucontext_t *context, nl_mixed_stack *mixed,
                      const nl_call_site *event);

/* Copies it, and unwinds the rest. For one thread at a time, and not for a signal handler. */
void nl_sample_finish(nl_stack_sample *finished, const nl_stack_sample *sample);

/* For another thread, which is blocked at this instruction. Not for a signal handler. */
void nl_sample_unwind_blocked(nl_stack_sample *sample, uintptr_t code, uintptr_t stack_pointer, nl_mixed_stack *mixed,
                              const nl_call_site *event);
