#include "sampling/unwind/lost_registers.h"

#include "base/array.h"
#include "sampling/unwind/callee.h"
#include "sampling/unwind/cfi.h"

enum { LARGEST_FRAME = 16 << 20, ALIGNMENT = 16, LOWEST_CODE = 1 << 16, ADDRESS_BITS = 56 };

typedef struct {
    uintptr_t value;              /* of the register; 0 if it was not found */
    nl_stack_word return_address; /* that it was inferred from */
} finding;

/* The return address that a word of the stack may be, or 0. */
static uintptr_t as_return_address(uintptr_t word)
{
    uintptr_t address = nl_plain_address(word);
    return address >= LOWEST_CODE && !(address >> ADDRESS_BITS) && nl_library_of(address) ? address : 0;
}

static uintptr_t function_at(uintptr_t code)
{
    return code - nl_cfi_row_at(code).from_start;
}

/* --- The frame pointer --- */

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

/* It is the place just below the function's return address. A frame's unused parts hold the return addresses of calls
 * that are long over, so the search trusts one that follows a call of this very function. Failing that, as after a call
 * through a pointer, it guesses among those from which the stack unwinds to its top. */
static finding search_frame_pointer(nl_unwinder *unwinder)
{
    enum { BEYOND_A_GUESS = 256 << 10 };
    static chain of_best, of_next;
    finding best = {0};
    uintptr_t function = function_at(unwinder->code);
    uintptr_t at = (unwinder->stack_pointer + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, end = at + LARGEST_FRAME, word;
    for (; at < end && nl_safe_read(&unwinder->cache, at + sizeof word, &word); at += ALIGNMENT) {
        uintptr_t return_address = as_return_address(word);
        if (!return_address)
            continue;
        bool is_sure = nl_callee_before(return_address) == function, has_guess = best.value;
        if (!is_sure && ((has_guess && !of_best.doubts) || !follow(unwinder, at, &of_next) ||
                         (has_guess && !is_better(&of_next, &of_best))))
            continue;
        of_best = of_next;
        best = (finding){.value = at, .return_address = {.place = at + sizeof word, .value = word}};
        end = is_sure ? at : NL_MIN(end, at + BEYOND_A_GUESS);
    }
    return best;
}

/* --- The link register --- */

/* Whether a function that is at this call, and whose frame starts there, has its own return address in that place. */
static bool saves_at(uintptr_t call, uintptr_t stack_pointer, uintptr_t place)
{
    nl_cfi_row row = nl_cfi_row_at(call);
    return row.kind == NL_FROM_FRAME_POINTER ||
           (row.kind == NL_FROM_STACK_POINTER && stack_pointer + row.offset + row.return_offset == place);
}

/* The caller's own return address is on the stack, and the instruction before that names the caller. So we look for a
 * return address that names a function which calls this one. Of several such calls in the caller, it takes the first.
 */
static finding search_link(nl_unwinder *unwinder)
{
    enum { FARTHEST = 16 << 10 };
    uintptr_t function = function_at(unwinder->code), word;
    uintptr_t start = unwinder->stack_pointer + nl_cfi_row_at(unwinder->code).offset;
    for (uintptr_t at = start; at < start + FARTHEST && nl_safe_read(&unwinder->cache, at, &word); at += sizeof word) {
        uintptr_t return_address = as_return_address(word);
        uintptr_t caller = return_address ? nl_callee_before(return_address) : 0;
        uintptr_t link = caller ? nl_first_call_of(caller, function) : 0;
        if (link && saves_at(link - 1, start, at))
            return (finding){.value = link, .return_address = {.place = at, .value = word}};
    }
    return (finding){0};
}

/* --- Either --- */

/* A search of a large frame takes longer than a short sleep, so its result is kept. The thread may have woken during a
 * search, so each is made again from time to time. */
static uintptr_t find(nl_unwinder *unwinder, finding (*search)(nl_unwinder *))
{
    enum { MOST_USES = 32 };
    static struct kept {
        uintptr_t code, stack_pointer;
        finding found;
        uint32_t uses;
    } cache[61];
    struct kept *kept = &cache[(unwinder->code ^ unwinder->stack_pointer) % NL_COUNT(cache)];
    const nl_stack_word *evidence = &kept->found.return_address;
    uintptr_t word;
    bool is_for_this = kept->code == unwinder->code && kept->stack_pointer == unwinder->stack_pointer;
    bool still_holds =
        is_for_this && ++kept->uses < MOST_USES &&
        (!kept->found.value || (nl_safe_read(&unwinder->cache, evidence->place, &word) && word == evidence->value));
    if (!still_holds)
        *kept =
            (struct kept){.code = unwinder->code, .stack_pointer = unwinder->stack_pointer, .found = search(unwinder)};
    return kept->found.value;
}

void nl_find_lost_registers(nl_unwinder *unwinder)
{
    nl_cfi_row row = nl_cfi_row_at(unwinder->code);
    if (row.kind == NL_FROM_STACK_POINTER && row.return_offset == NL_IN_REGISTER) {
        unwinder->link = find(unwinder, search_link);
    } else if (row.kind == NL_FROM_FRAME_POINTER || row.kind == NL_THROUGH_FRAME_POINTER) {
        unwinder->frame_pointer.value = find(unwinder, search_frame_pointer);
        unwinder->lacks_frame_pointer = !unwinder->frame_pointer.value;
    }
}
