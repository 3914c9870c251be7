/* A frame pointer is the place just below the function's return address. A frame's unused parts hold the return
 * addresses of calls that are long over, so the search trusts one that follows a call of this very function. Failing
 * that, as after a call through a pointer, it takes the first from which the stack unwinds to its top. */
#include "sampling/unwind/frame_pointer.h"

#include "base/array.h"
#include "sampling/unwind/callee.h"
#include "sampling/unwind/cfi.h"

enum { LARGEST_FRAME = 16 << 20, ALIGNMENT = 16, LOWEST_CODE = 1 << 16, ADDRESS_BITS = 56 };

/* A search of a large frame takes longer than a short sleep, so its result is kept. */
static struct finding {
    uintptr_t code, stack_pointer;
    uintptr_t frame_pointer, return_address; /* 0 if there is none */
    uint32_t uses;
} findings[61];

static bool leads_to_top(const nl_unwinder *from, uintptr_t frame_pointer)
{
    static nl_unwinder trial;
    trial = *from;
    trial.frame_pointer.value = frame_pointer;
    trial.lacks_frame_pointer = false;
    nl_frame_words left;
    nl_unwind_result result = NL_UNWOUND;
    for (int count = 0; count < NL_MOST_FRAMES && result == NL_UNWOUND; count++)
        result = nl_unwind_frame(&trial, &left);
    return result != NL_STUCK;
}

/* Once a frame pointer leads to the top, a better one can lie only a little further up. */
static struct finding search(nl_unwinder *unwinder, uintptr_t function)
{
    enum { BEYOND_A_GUESS = 256 << 10 };
    struct finding best = {.code = unwinder->code, .stack_pointer = unwinder->stack_pointer};
    uintptr_t at = (unwinder->stack_pointer + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, end = at + LARGEST_FRAME, word;
    for (; at < end && nl_safe_read(&unwinder->cache, at + sizeof word, &word); at += ALIGNMENT) {
        if (word < LOWEST_CODE || word >> ADDRESS_BITS || !nl_library_of(word) || !nl_may_follow_call(word))
            continue;
        bool is_sure = nl_callee_before(word) == function;
        if (!is_sure && (best.frame_pointer || !leads_to_top(unwinder, at)))
            continue;
        best.frame_pointer = at;
        best.return_address = word;
        end = is_sure ? at : NL_MIN(end, at + BEYOND_A_GUESS);
    }
    return best;
}

/* The thread may have woken during a search, so each is made again from time to time. */
static bool still_holds(struct finding *known, nl_unwinder *unwinder)
{
    enum { MOST_USES = 32 };
    uintptr_t word;
    return known->code == unwinder->code && known->stack_pointer == unwinder->stack_pointer &&
           ++known->uses < MOST_USES &&
           (!known->frame_pointer || (nl_safe_read(&unwinder->cache, known->frame_pointer + sizeof word, &word) &&
                                      word == known->return_address));
}

void nl_find_frame_pointer(nl_unwinder *unwinder)
{
    nl_cfi_row row = nl_cfi_row_at(unwinder->code);
    if (row.kind != NL_FROM_FRAME_POINTER && row.kind != NL_THROUGH_FRAME_POINTER)
        return;
    struct finding *known = &findings[(unwinder->code ^ unwinder->stack_pointer) % NL_COUNT(findings)];
    if (!still_holds(known, unwinder))
        *known = search(unwinder, unwinder->code - row.from_start);
    unwinder->frame_pointer.value = known->frame_pointer;
    unwinder->lacks_frame_pointer = !known->frame_pointer;
}
