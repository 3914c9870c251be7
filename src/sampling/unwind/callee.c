/* The instructions are those of x86-64, the one processor whose stacks we unwind. */
#include "sampling/unwind/callee.h"

#include <errno.h>
#include <string.h>

#include "base/locks.h"
#include "base/private_api.h"
#include "sampling/unwind/cfi.h"
#include "sampling/unwind/safe_read.h"

enum { CALL = 0xe8, THROUGH_MEMORY = 0xff, CALL_BY_SLOT = 0x15, JUMP_BY_SLOT = 0x25, LONGEST_CALL = 7 };

/* An instruction's last four bytes count from its end. */
static uintptr_t operand(const unsigned char *end, uintptr_t address_of_end)
{
    int32_t distance;
    memcpy(&distance, end - sizeof distance, sizeof distance);
    return address_of_end + (uintptr_t)(intptr_t)distance;
}

static uintptr_t word_at(uintptr_t address)
{
    uintptr_t word;
    return nl_safe_copy(&word, address, sizeof word) == sizeof word ? word : 0;
}

static uintptr_t past_stub(uintptr_t function)
{
    static const unsigned char landing[] = {0xf3, 0x0f, 0x1e, 0xfa}, bounds_prefix = 0xf2;
    unsigned char code[16] = {0};
    nl_safe_copy(code, function, sizeof code);
    size_t start = memcmp(code, landing, sizeof landing) == 0 ? sizeof landing : 0;
    start += code[start] == bounds_prefix;
    if (code[start] != THROUGH_MEMORY || code[start + 1] != JUMP_BY_SLOT)
        return function;
    return word_at(operand(code + start + 6, function + start + 6));
}

static bool read_before(uintptr_t return_address, unsigned char code[LONGEST_CALL])
{
    return nl_safe_copy(code, return_address - LONGEST_CALL, LONGEST_CALL) == LONGEST_CALL;
}

uintptr_t nl_callee_before(uintptr_t return_address)
{
    unsigned char code[LONGEST_CALL], *end = code + LONGEST_CALL;
    if (!read_before(return_address, code))
        return 0;
    uintptr_t target = operand(end, return_address);
    if (end[-5] == CALL && nl_library_of(target))
        return past_stub(target);
    return end[-6] == THROUGH_MEMORY && end[-5] == CALL_BY_SLOT ? word_at(target) : 0;
}

bool nl_may_follow_indirect_call(uintptr_t return_address)
{
    enum { KIND_BITS = 0x38, IS_CALL = 0x10 };
    unsigned char code[LONGEST_CALL], *end = code + LONGEST_CALL;
    if (!read_before(return_address, code))
        return false;
    for (int length = 2; length <= LONGEST_CALL; length++)
        if (end[-length] == THROUGH_MEMORY && (end[1 - length] & KIND_BITS) == IS_CALL)
            return true;
    return false;
}

bool nl_may_jump_to(uintptr_t function, uintptr_t target)
{
    enum { JUMP = 0xe9, SHORT_JUMP = 0xeb };
    static unsigned char code[4096];
    size_t size = nl_safe_copy(code, function, sizeof code);
    for (size_t at = 0; at + 5 <= size; at++) {
        uintptr_t reached = code[at] == JUMP         ? operand(code + at + 5, function + at + 5)
                            : code[at] == SHORT_JUMP ? function + at + 2 + (uintptr_t)(int8_t)code[at + 1]
                                                     : 0;
        bool is_to_target = reached == target || (reached && nl_library_of(reached) && past_stub(reached) == target);
        if (is_to_target && nl_cfi_row_at(function + at).from_start == at)
            return true;
    }
    return false;
}

const void *nestlog_private_callee(const void *return_address)
{
#ifdef __x86_64__
    int their_errno = errno;
    nl_lock(); /* so that no fork leaves a child with the loader's lock */
    nl_libraries_refresh();
    uintptr_t callee = nl_safe_read_prepare() ? nl_callee_before((uintptr_t)return_address) : 0;
    nl_unlock();
    errno = their_errno;
    return nl_pointer_to(callee);
#else
    return (void)return_address, NULL;
#endif
}
