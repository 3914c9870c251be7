#include "sampling/unwind/lost_registers.h"

#include "base/array.h"
#include "sampling/unwind/callee.h"
#include "sampling/unwind/cfi.h"

enum { LARGEST_FRAME = 16 << 20, ALIGNMENT = 16, LOWEST_CODE = 1 << 16, ADDRESS_BITS = 56 };

/* What is not known is 0. */
typedef struct {
    uintptr_t frame_pointer, link;
    uintptr_t skipped_bytes;      /* the frame of a caller that is left out */
    nl_stack_word return_address; /* that it was inferred from */
} finding;

static void apply(nl_unwinder *unwinder, const finding *found)
{
    unwinder->frame_pointer.value = found->frame_pointer;
    unwinder->lacks_frame_pointer = !found->frame_pointer;
    unwinder->link = found->link;
    unwinder->stack_pointer += found->skipped_bytes;
}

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

static bool may_have_called(uintptr_t return_address, uintptr_t function)
{
    uintptr_t callee = nl_callee_before(return_address);
    return callee ? callee == function || nl_may_jump_to(callee, function)
                  : nl_may_follow_indirect_call(return_address);
}

/* The callers that a guess would lead to. */
typedef struct {
    uintptr_t places[NL_MOST_FRAMES]; /* of their return addresses */
    uint32_t count, doubts;           /* calls that seem to be of another function, as after two jumps in a row */
} chain;

/* False unless its first calls fit, and it reaches the top. */
static bool follow(const nl_unwinder *from, const finding *guess, chain *found)
{
    enum { FIRST_CALLS = 3 };
    static nl_unwinder trial;
    trial = *from;
    apply(&trial, guess);
    nl_frame_words left;
    for (found->count = found->doubts = 0; found->count < NL_MOST_FRAMES; found->count++) {
        uintptr_t function = function_at(trial.code);
        nl_unwind_result result = nl_unwind_frame(&trial, &left);
        if (result != NL_UNWOUND)
            return result == NL_AT_THE_TOP;
        found->places[found->count] = left.words[left.count - 1].place;
        bool skips_caller = found->count == 0 && guess->skipped_bytes;
        found->doubts += !skips_caller && !may_have_called(trial.code + 1, function);
        if (found->doubts && found->count < FIRST_CALLS)
            return false;
    }
    return false;
}

/* --- The frame pointer --- */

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
        bool is_sure = nl_callee_before(return_address) == function, has_guess = best.frame_pointer;
        finding next = {.frame_pointer = at, .return_address = {.place = at + sizeof word, .value = word}};
        if (!is_sure && ((has_guess && !of_best.doubts) || !follow(unwinder, &next, &of_next) ||
                         (has_guess && !is_better(&of_next, &of_best))))
            continue;
        of_best = of_next;
        best = next;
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

/* The instruction before the caller's return address may name the caller. If that calls this function, its first such
 * call stands for the one that was made. */
static finding link_through_caller(nl_unwinder *unwinder, uintptr_t frame_start, nl_stack_word word)
{
    uintptr_t caller = nl_callee_before(nl_plain_address(word.value));
    uintptr_t link = caller ? nl_first_call_of(caller, function_at(unwinder->code)) : 0;
    return link && saves_at(link - 1, frame_start, word.place) ? (finding){.link = link, .return_address = word}
                                                               : (finding){0};
}

/* A caller that was reached through a pointer or a jump is left out, as one that has made a tail call is. Its frame is
 * given the least size with which the stack unwinds to its top. */
static finding link_past_caller(nl_unwinder *unwinder, uintptr_t frame_start, nl_stack_word word)
{
    enum { LARGEST_SKIPPED = 2 << 10 };
    static chain callers;
    finding guess = {.link = word.value, .return_address = word};
    nl_safe_read(&unwinder->cache, word.place - sizeof word.value, &guess.frame_pointer);
    guess.skipped_bytes = (word.place - frame_start) / ALIGNMENT * ALIGNMENT + ALIGNMENT;
    for (; guess.skipped_bytes <= LARGEST_SKIPPED; guess.skipped_bytes += ALIGNMENT)
        if (follow(unwinder, &guess, &callers))
            return guess;
    return (finding){0};
}

/* The function's return address is lost, but its caller's is in the next frame. */
static finding search_link(nl_unwinder *unwinder)
{
    enum { FARTHEST = 16 << 10 };
    uintptr_t start = unwinder->stack_pointer + nl_cfi_row_at(unwinder->code).offset;
    finding found = {0};
    for (nl_stack_word word = {.place = start}; !found.link && word.place < start + FARTHEST;
         word.place += sizeof word.value) {
        if (!nl_safe_read(&unwinder->cache, word.place, &word.value))
            break;
        if (as_return_address(word.value) && !(found = link_through_caller(unwinder, start, word)).link)
            found = link_past_caller(unwinder, start, word);
    }
    return found;
}

/* --- Either --- */

/* A search of a large frame takes longer than a short sleep, so its result is kept. The thread may have woken during a
 * search, so each is made again from time to time. */
static const finding *find(nl_unwinder *unwinder, finding (*search)(nl_unwinder *))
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
        (!evidence->place || (nl_safe_read(&unwinder->cache, evidence->place, &word) && word == evidence->value));
    if (!still_holds)
        *kept =
            (struct kept){.code = unwinder->code, .stack_pointer = unwinder->stack_pointer, .found = search(unwinder)};
    return &kept->found;
}

void nl_find_lost_registers(nl_unwinder *unwinder)
{
    nl_cfi_row row = nl_cfi_row_at(unwinder->code);
    if (row.kind == NL_FROM_STACK_POINTER && row.return_offset == NL_IN_REGISTER)
        apply(unwinder, find(unwinder, search_link));
    else if (row.kind == NL_FROM_FRAME_POINTER || row.kind == NL_THROUGH_FRAME_POINTER)
        apply(unwinder, find(unwinder, search_frame_pointer));
}
