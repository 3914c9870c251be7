/* Unwinds a call stack, a frame at a time. It sets errno. */
#pragma once

#include "arch/arch.h"
#include "sampling/unwind/safe_read.h"

enum { NL_MOST_FRAMES = 256 };

/* A word of the stack. */
typedef struct {
    uintptr_t place, value;
} nl_stack_word;

typedef struct {
    const char *bytes; /* NULL for the live stack */
    uintptr_t from;
    size_t size;
} nl_stack_copy;

typedef struct {
    uintptr_t code; /* the interrupted instruction, or the last byte of a call */
    uintptr_t stack_pointer;
    uintptr_t link;              /* the link register; 0 if it is not known, as in all frames but the first */
    nl_stack_word frame_pointer; /* its place is 0 while it is in the register */
    bool lacks_frame_pointer;    /* until a frame that has saved it is unwound */
    bool may_learn;              /* rows that are not cached. Without this, it is safe in a signal handler */
    nl_stack_copy copy;
    nl_read_cache cache;
} nl_unwinder;

/* The words of the stack that were read to unwind one frame. While they stay the same, so does the caller. */
typedef struct {
    nl_stack_word words[3]; /* the last is the return address, whose place is 0 if it was in the link register */
    int count;
} nl_frame_words;

void nl_unwind_from_registers(nl_unwinder *unwinder, const nl_registers *registers);

/* The frame of a function that is still running. */
typedef struct {
    const void *record; /* which its frame pointer leads to */
    uintptr_t end;
} nl_live_frame;

#define NL_OWN_FRAME() ((nl_live_frame){.record = __builtin_frame_address(0), .end = NL_END_OF_OWN_FRAME()})

/* From the caller of that function. */
void nl_unwind_from_frame(nl_unwinder *unwinder, nl_live_frame frame, nl_frame_words *left);

typedef enum { NL_UNWOUND, NL_AT_THE_TOP, NL_STUCK, NL_NOT_LEARNT } nl_unwind_result;

/* After NL_NOT_LEARNT it is as it was. */
nl_unwind_result nl_unwind_frame(nl_unwinder *unwinder, nl_frame_words *left);

/* How many of a whole stack's frames, the innermost first, are left without those that lead to main or to a thread's
 * start routine. */
uint32_t nl_frames_below_start(const uintptr_t *frames, uint32_t count);
