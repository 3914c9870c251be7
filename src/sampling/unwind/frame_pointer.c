/* A frame pointer is the place just below the function's return address. A frame's unused parts hold the return
 * addresses of calls that are long over, so the search trusts one that follows a call of this very function. Failing
 * that, as after a call through a pointer, it guesses among those from which the stack unwinds to its top. */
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

static uintptr_t function_at(uintptr_t code)
{
    return code - nl_cfi_row_at(code).from_start;
}

static bool may_have_called(uintptr_t return_address, uintptr_t function)
{
    uintptr_t callee = nl_callee_before(return_address);
    return callee ? callee == function || nl_may_jump_to(callee, function)
                  : nl_may_follow_indirect_call(return_address);
}

/* The callers that a frame pointer would lead to. */
typedef struct {
    uintptr_t places[NL_MOST_FRAMES]; /* of their return addresses */
    uint32_t count, doubts;           /* calls that seem to be of another function, as after two jumps in a row */
} chain;

/* False unless its first calls fit, and it reaches the top. */
static bool follow(const nl_unwinder *from, uintptr_t frame_pointer, chain *found)
{
    enum { FIRST_CALLS = 3 };
    static nl_unwinder trial;
    trial = *from;
    trial.frame_pointer.value = frame_pointer;
    trial.lacks_frame_pointer = false;
    nl_frame_words left;
    for (found->count = found->doubts = 0; found->count < NL_MOST_FRAMES; found->count++) {
        uintptr_t function = function_at(trial.code);
        nl_unwind_result result = nl_unwind_frame(&trial, &left);
        if (result != NL_UNWOUND)
            return result == NL_AT_THE_TOP;
        found->places[found->count] = left.words[left.count - 1].place;
        found->doubts += !may_have_called(trial.code + 1, function);
        if (found->doubts && found->count < FIRST_CALLS)
            return false;
    }
    return false;
}

/* A chain of calls that are over joins the true one at a call that does not fit, and passes by the true return address.
 * So a later guess is better if it has fewer doubts, and is no mere part of the first. */
static bool is_better(const chain *later, const chain *first)
{
    NL_EACH (const uintptr_t, place, first->places, first->count)
        if (*place == later->places[0])
            return false;
    return later->doubts < first->doubts;
}

static struct finding search(nl_unwinder *unwinder, uintptr_t function)
{
    enum { BEYOND_A_GUESS = 256 << 10 };
    static chain of_best, of_next;
    struct finding best = {.code = unwinder->code, .stack_pointer = unwinder->stack_pointer};
    uintptr_t at = (unwinder->stack_pointer + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, end = at + LARGEST_FRAME, word;
    for (; at < end && nl_safe_read(&unwinder->cache, at + sizeof word, &word); at += ALIGNMENT) {
        if (word < LOWEST_CODE || word >> ADDRESS_BITS || !nl_library_of(word))
            continue;
        bool is_sure = nl_callee_before(word) == function, has_guess = best.frame_pointer;
        if (!is_sure && ((has_guess && !of_best.doubts) || !follow(unwinder, at, &of_next) ||
                         (has_guess && !is_better(&of_next, &of_best))))
            continue;
        of_best = of_next;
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
        *known = search(unwinder, function_at(unwinder->code));
    unwinder->frame_pointer.value = known->frame_pointer;
    unwinder->lacks_frame_pointer = !known->frame_pointer;
}
