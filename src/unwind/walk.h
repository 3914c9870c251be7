/* Goes up this thread's stack. Safe in a signal handler, but sets errno. */
#ifndef NL_UNWIND_WALK_H
#define NL_UNWIND_WALK_H

#include <ucontext.h>

#include "unwind/peek.h"

enum { NL_MOST_FRAMES = 256 };

/* A word of the stack. */
typedef struct {
    uintptr_t place, value;
} nl_stack_word;

typedef struct {
    uintptr_t code; /* the interrupted instruction, or the last byte of a call */
    uintptr_t stack_pointer;
    nl_stack_word frame_pointer; /* its place is 0 while it is in the register */
    nl_peephole window;
} nl_walk;

/* The words on which a step depended. While they stay the same, so does the caller. */
typedef struct {
    nl_stack_word words[3]; /* the last is the return address */
    int count;
} nl_step;

void nl_walk_from_signal(nl_walk *walk, const ucontext_t *context);

/* From the caller of the function whose __builtin_frame_address(0) this is. */
void nl_walk_from_frame(nl_walk *walk, const void *frame, nl_step *step);

typedef enum { NL_STEPPED, NL_AT_THE_TOP, NL_STUCK } nl_step_result;

nl_step_result nl_walk_step(nl_walk *walk, nl_step *step);

/* How many of a whole stack's frames, the innermost first, are left without those that lead to main or to a thread's
 * start routine. */
uint32_t nl_frames_below_start(const uintptr_t *frames, uint32_t count);

#endif
