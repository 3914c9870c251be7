#include "unwind/walk.h"

#include "unwind/rule.h"

void nl_walk_from_signal(nl_walk *walk, const ucontext_t *context)
{
    walk->code = walk->stack_pointer = walk->window.end = 0;
    walk->frame_pointer = (nl_stack_word){0};
#ifdef __x86_64__
    walk->code = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
    walk->stack_pointer = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
    walk->frame_pointer.value = (uintptr_t)context->uc_mcontext.gregs[REG_RBP];
#else
    (void)context;
#endif
}

void nl_walk_from_frame(nl_walk *walk, const void *frame, nl_step *step)
{
    const uintptr_t *words = frame;
    walk->frame_pointer = (nl_stack_word){.place = (uintptr_t)&words[0], .value = words[0]};
    walk->code = words[1] - 1;
    walk->stack_pointer = (uintptr_t)&words[2];
    walk->window.end = 0;
    *step = (nl_step){.words = {{.place = (uintptr_t)&words[1], .value = words[1]}}, .count = 1};
}

static bool read_word(nl_walk *walk, uintptr_t place, nl_stack_word *word)
{
    word->place = place;
    return nl_peek(&walk->window, place, &word->value);
}

nl_step_result nl_walk_step(nl_walk *walk, nl_step *step)
{
    nl_rule rule = nl_rule_at(walk->code);
    step->count = 0;
    if (rule.kind == NL_NO_RULE || rule.kind == NL_OUTERMOST)
        return rule.kind == NL_OUTERMOST ? NL_AT_THE_TOP : NL_STUCK;
    uintptr_t end =
        (rule.kind == NL_FROM_STACK_POINTER ? walk->stack_pointer : walk->frame_pointer.value) + rule.offset;
    uintptr_t saved_at = rule.saved_offset ? end + rule.saved_offset : 0;
    if (rule.kind != NL_FROM_STACK_POINTER)
        step->words[step->count++] = walk->frame_pointer;
    if (rule.kind == NL_THROUGH_FRAME_POINTER) {
        if (!read_word(walk, end, &step->words[step->count]))
            return NL_STUCK;
        end = step->words[step->count++].value;
        saved_at = walk->frame_pointer.value;
    }
    nl_stack_word *returns_to = &step->words[step->count++];
    if (end <= walk->stack_pointer || (saved_at && !read_word(walk, saved_at, &walk->frame_pointer)) ||
        !read_word(walk, end - sizeof end, returns_to))
        return NL_STUCK;
    walk->code = returns_to->value - 1;
    walk->stack_pointer = end;
    return NL_STEPPED;
}

uint32_t nl_frames_below_start(const uintptr_t *frames, uint32_t count)
{
    if (count > 1)
        count--;
    while (count > 1 && nl_role_at(frames[count - 1]) == NL_C_LIBRARY)
        count--;
    return count;
}
