#include "sampling/unwind/unwinder.h"

#include <string.h>

#include "sampling/unwind/cfi.h"

void nl_unwind_from_registers(nl_unwinder *unwinder, const nl_registers *registers)
{
    unwinder->code = registers->code;
    unwinder->stack_pointer = registers->stack_pointer;
    unwinder->link = registers->link;
    unwinder->frame_pointer = (nl_stack_word){.value = registers->frame_pointer};
    unwinder->cache.end = 0;
    unwinder->may_learn = unwinder->lacks_frame_pointer = false;
    unwinder->copy.bytes = NULL;
}

void nl_unwind_from_frame(nl_unwinder *unwinder, nl_live_frame frame, nl_frame_words *left)
{
    const uintptr_t *words = frame.record;
    nl_unwind_from_registers(unwinder,
                             &(nl_registers){.code = nl_plain_address(words[1]) - 1, .stack_pointer = frame.end});
    unwinder->frame_pointer = (nl_stack_word){.place = (uintptr_t)&words[0], .value = words[0]};
    unwinder->may_learn = true;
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

/* Only a function that has not saved it can do without a frame. So each step moves up the stack, but for the first. */
static bool read_return_address(nl_unwinder *unwinder, const nl_cfi_row *row, uintptr_t end, nl_stack_word *word)
{
    if (row->return_offset != NL_IN_REGISTER)
        return end > unwinder->stack_pointer && read_word(unwinder, end + row->return_offset, word);
    *word = (nl_stack_word){.value = unwinder->link};
    return end >= unwinder->stack_pointer && unwinder->link;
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
    if (!read_return_address(unwinder, &row, end, returns_to) ||
        (saved_at && !read_word(unwinder, saved_at, &unwinder->frame_pointer)))
        return NL_STUCK;
    unwinder->lacks_frame_pointer &= !saved_at;
    unwinder->link = 0;
    unwinder->code = nl_plain_address(returns_to->value) - 1;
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
