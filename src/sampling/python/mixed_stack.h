/* Puts a thread's Python frames among its native ones, while those are unwound from the innermost. The interpreter's
 * own frames are left out. For a thread that runs no Python, it only collects the native frames. All of this is safe in
 * a signal handler. */
#pragma once

#include "sampling/python/stack.h"

typedef struct {
    uint32_t next, wanted; /* of Python's frames: those from `wanted` on were there when the open event began */
    bool ends_in_event;    /* the last that is wanted is the function that began it */
    bool is_in_same_call;  /* and that function has not moved on since */
    nl_python_stack python;
} nl_mixed_stack;

/* The frames so far, which have room for NL_MOST_FRAMES. */
typedef struct {
    uintptr_t *frames;
    uint32_t count;
} nl_frame_list;

/* Once `python` has been read. `at_event` is what that held when the open event began. */
void nl_mixed_start(nl_mixed_stack *stack, const nl_stack_word *at_event, uint32_t count);

typedef struct {
    uintptr_t code, start, end; /* the last two are on the stack */
} nl_native_frame;

/* Adds the Python frames that it runs. True if that makes the list whole. */
bool nl_mixed_add_python(nl_mixed_stack *stack, nl_frame_list *list, nl_native_frame native);

/* Whether the next native frame can be the one that began the event. The interpreter calls all of its callees from the
 * same few places, so a return address says nothing unless Python's frames agree. */
bool nl_mixed_may_reach_event(const nl_mixed_stack *stack);

void nl_mixed_add_native(const nl_mixed_stack *stack, nl_frame_list *list, uintptr_t code);

/* For when the native frames have ended. If they broke off, Python's callers are known all the same. Returns whether
 * the list is whole. */
bool nl_mixed_finish(nl_mixed_stack *stack, nl_frame_list *list, bool is_whole);

/* The bytes of it that are in use. */
static inline size_t nl_mixed_bytes(const nl_mixed_stack *stack)
{
    return offsetof(nl_mixed_stack, python.frames) + stack->python.count * sizeof *stack->python.frames;
}
