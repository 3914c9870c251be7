#include "sampling/python/mixed_stack.h"

#include <string.h>

#include "profile/known_code.h"
#include "sampling/unwind/libraries.h"

/* A caller is still the same call if all above it are at the same instructions. */
void nl_mixed_start(nl_mixed_stack *stack, const nl_stack_word *at_event, uint32_t count)
{
    const nl_python_stack *now = &stack->python;
    uint32_t common = 0;
    bool is_same_call = now->is_whole;
    for (; is_same_call && common < now->count && common < count; common++) {
        uintptr_t ours = now->frames[now->count - 1 - common].value, theirs = at_event[count - 1 - common].value;
        if (nl_python_frame_unpack(ours).code != nl_python_frame_unpack(theirs).code)
            break;
        is_same_call = ours == theirs;
    }
    stack->next = 0;
    stack->ends_in_event = common > 0;
    stack->wanted = now->count - common + stack->ends_in_event;
    stack->is_in_same_call = is_same_call && common == count;
}

/* A lambda or a comprehension is part of its caller, if that is in the same file. */
static bool is_part_of(uintptr_t callee, uintptr_t caller)
{
    return nl_is_python_frame(callee) &&
           nl_code_table_at(nl_python_frame_unpack(callee).function)->kind == NL_ANONYMOUS_CODE &&
           strcmp(nl_python_file_of(callee), nl_python_file_of(caller)) == 0;
}

static void add_next(nl_mixed_stack *stack, nl_frame_list *list)
{
    uintptr_t word = stack->python.frames[stack->next++].value;
    nl_python_frame frame = nl_python_frame_unpack(word);
    if (stack->ends_in_event && stack->next == stack->wanted)
        frame.function = 0;
    if (list->count && is_part_of(list->frames[list->count - 1], word)) {
        nl_python_frame inner = nl_python_frame_unpack(list->frames[--list->count]);
        frame.code = inner.code;
        frame.instruction = inner.instruction;
    }
    list->frames[list->count++] = nl_python_frame_pack(frame);
}

static bool can_add(const nl_mixed_stack *stack, const nl_frame_list *list)
{
    return stack->next < stack->wanted && list->count < NL_MOST_FRAMES;
}

static bool is_pythons(uintptr_t code)
{
    const nl_library *library = nl_library_of(code);
    return library && library->is_part_of_python;
}

/* The last frames of a stack that was too deep to read have no place, and go to the interpreter's next frame. */
static bool runs(nl_native_frame native, nl_stack_word frame)
{
    return frame.place ? frame.place >= native.start && frame.place < native.end : is_pythons(native.code);
}

bool nl_mixed_add_python(nl_mixed_stack *stack, nl_frame_list *list, nl_native_frame native)
{
    while (can_add(stack, list) && runs(native, stack->python.frames[stack->next]))
        add_next(stack, list);
    return stack->next == stack->wanted && (stack->ends_in_event || stack->python.is_workers);
}

bool nl_mixed_may_reach_event(const nl_mixed_stack *stack)
{
    return stack->ends_in_event ? stack->is_in_same_call && stack->next + 1 == stack->wanted
                                : stack->next == stack->wanted;
}

/* As NumPy's dispatcher has, between the user's call of a function and that function. */
static bool has_called_own_package(const nl_library *library, const nl_frame_list *list)
{
    uintptr_t callee = list->count ? list->frames[list->count - 1] : 0;
    nl_span package = nl_is_python_frame(callee) ? nl_python_package_of(library->path) : (nl_span){0};
    return package.count && strncmp(library->path, nl_python_file_of(callee), package.first + package.count + 1) == 0;
}

/* A stack that has broken off ends in any word at all, which must not pass for a frame of Python's. */
void nl_mixed_add_native(const nl_mixed_stack *stack, nl_frame_list *list, uintptr_t code)
{
    const nl_library *library = stack->python.count ? nl_library_of(code) : NULL;
    bool is_left_out = library && (library->is_part_of_python || has_called_own_package(library, list));
    if (list->count < NL_MOST_FRAMES && !is_left_out)
        list->frames[list->count++] = nl_is_python_frame(code) ? 0 : code;
}

/* Above its last Python frame, the stack of a greenlet is what another has left there. */
bool nl_mixed_finish(nl_mixed_stack *stack, nl_frame_list *list, bool is_whole)
{
    if (!stack->python.count)
        return is_whole;
    bool has_room = list->count < NL_MOST_FRAMES;
    if (stack->next == stack->wanted) {
        while (!is_whole && !nl_is_python_frame(list->frames[list->count - 1]))
            list->count--;
    } else if (!is_whole && has_room && list->count && !nl_is_python_frame(list->frames[list->count - 1])) {
        list->frames[list->count++] = NL_MISSING_FRAMES;
    }
    while (can_add(stack, list))
        add_next(stack, list);
    return stack->next == stack->wanted && stack->python.is_whole;
}
