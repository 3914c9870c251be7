/* Unwinds the calling thread's stack, and makes a call site of it. */
#pragma once

#include "recorder/callers/site.h"

typedef enum { NL_STACK_GOES_ON, NL_ENDS_IN_PYTHON, NL_ENDS_IN_NATIVE_FRAME } nl_stack_end;

/* Adds what stands for a frame that has just been unwound, unless it was already there when the site's event began.
 * `left` is NULL if the frame has no caller. `*next` starts as 0, and frames must come from the innermost. A site that
 * is NULL has no frames. Safe in a signal handler. */
nl_stack_end nl_call_site_add_frame(const nl_call_site *site, nl_mixed_stack *stack, nl_frame_list *list,
                                    nl_native_frame native, const nl_frame_words *left, uint32_t *next);

/* Starts a stack that is to end where the site's event began. */
static inline void nl_call_site_start_stack(const nl_call_site *site, nl_mixed_stack *stack)
{
    nl_mixed_start(stack, site ? site->words + site->word_count : NULL, site ? site->python_count : 0);
}

/* It is too large for a small stack of the program's. */
typedef struct {
    nl_unwinder unwinder;
    nl_mixed_stack mixed;
    uintptr_t frames[NL_MOST_FRAMES]; /* those that are new since the enclosing event */
    nl_stack_word words[NL_MOST_SITE_WORDS - NL_MOST_FRAMES];
    uint32_t word_count, frame_count;
    bool is_whole; /* it reaches the enclosing event, or the top */
} nl_trace;

/* From the caller of the function whose frame this is. `enclosing` may be NULL. */
void nl_trace_unwind(nl_trace *trace, nl_live_frame frame, const nl_call_site *enclosing);

/* The site has no node yet. */
size_t nl_trace_site_bytes(const nl_trace *trace);
void nl_trace_make_site(nl_call_site *site, const nl_trace *trace, uint64_t key, const void *frame);
