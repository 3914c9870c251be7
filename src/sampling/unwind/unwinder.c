#include "sampling/unwind/unwinder.h"

#include <string.h>

#include "sampling/unwind/cfi.h"

void nl_unwind_from_signal(nl_unwinder *unwinder, const ucontext_t *context)
{
    unwinder->code = unwinder->stack_pointer = unwinder->cache.end = 0;
    unwinder->frame_pointer = (nl_stack_word){0};
    unwinder->may_learn = unwinder->lacks_frame_pointer = false;
    unwinder->copy.bytes = NULL;
#ifdef __x86_64__
    unwinder->code = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
    unwinder->stack_pointer = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
    unwinder->frame_pointer.value = (uintptr_t)context->uc_mcontext.gregs[REG_RBP];
#else
    (void)context;
#endif
}

void nl_unwind_from_frame(nl_unwinder *unwinder, const void *frame, nl_frame_words *left)
{
    const uintptr_t *words = frame;
    unwinder->frame_pointer = (nl_stack_word){.place = (uintptr_t)&words[0], .value = words[0]};
    unwinder->code = words[1] - 1;
    unwinder->stack_pointer = (uintptr_t)&words[2];
    unwinder->cache.end = 0;
    unwinder->may_learn = true;
    unwinder->lacks_frame_pointer = false;
    unwinder->copy.bytes = NULL;
    *left = (nl_frame_words){.words = {{.place = (uintptr_t)&words[1], .value = words[1]}}, .count = 1};
}

static bool read_word(nl_unwinder *unwinder, uintptr_t place, nl_stack_word *word)
{
    word->place = place;
    if (!unwinder->copy.bytes)
        return nl_safe_read(&unwinder->cache, place, &word->value);
    size_t offset = place - unwinder->copy.from;
    if (offset >= unwinder->copy.size || unwinder->copy.size - offset < sizeof word->value)
        return false;
    memcpy(&word->value, unwinder->copy.bytes + offset, sizeof word->value);
    return true;
}

nl_unwind_result nl_unwind_frame(nl_unwinder *unwinder, nl_frame_words *left)
{
    nl_cfi_row row;
    left->count = 0;
    if (unwinder->may_learn)
        row = nl_cfi_row_at(unwinder->code);
    else if (!nl_cfi_cached_row(unwinder->code, &row))
        return NL_NOT_LEARNT;
    if (row.kind == NL_NO_CFI || row.kind == NL_OUTERMOST)
        return row.kind == NL_OUTERMOST ? NL_AT_THE_TOP : NL_STUCK;
    if (row.kind != NL_FROM_STACK_POINTER && unwinder->lacks_frame_pointer)
        return NL_STUCK;
    uintptr_t end =
        (row.kind == NL_FROM_STACK_POINTER ? unwinder->stack_pointer : unwinder->frame_pointer.value) + row.offset;
    uintptr_t saved_at = row.saved_offset ? end + row.saved_offset : 0;
    if (row.kind != NL_FROM_STACK_POINTER)
        left->words[left->count++] = unwinder->frame_pointer;
    if (row.kind == NL_THROUGH_FRAME_POINTER) {
        if (!read_word(unwinder, end, &left->words[left->count]))
            return NL_STUCK;
        end = left->words[left->count++].value;
        saved_at = unwinder->frame_pointer.value;
    }
    nl_stack_word *returns_to = &left->words[left->count++];
    if (end <= unwinder->stack_pointer || (saved_at && !read_word(unwinder, saved_at, &unwinder->frame_pointer)) ||
        !read_word(unwinder, end - sizeof end, returns_to))
        return NL_STUCK;
    unwinder->lacks_frame_pointer &= !saved_at;
    unwinder->code = returns_to->value - 1;
    unwinder->stack_pointer = end;
    return NL_UNWOUND;
}

uint32_t nl_frames_below_start(const uintptr_t *frames, uint32_t count)
{
    if (count > 1)
        count--;
    while (count > 1 && nl_role_at(frames[count - 1]) == NL_C_LIBRARY)
        count--;
    return count;
}
