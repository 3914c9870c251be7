#include "sampling/unwind/callee.h"

#include <errno.h>

#include "arch/arch.h"
#include "base/locks.h"
#include "base/private_api.h"
#include "sampling/unwind/cfi.h"
#include "sampling/unwind/safe_read.h"

static unsigned char start_of_function[4096];

static uintptr_t word_at(uintptr_t address)
{
    uintptr_t word;
    return nl_safe_copy(&word, address, sizeof word) == sizeof word ? word : 0;
}

/* 0 if there is no code. */
static uintptr_t past_stub(uintptr_t function)
{
    unsigned char code[NL_STUB_BYTES] = {0};
    if (!function || !nl_library_of(function))
        return 0;
    nl_safe_copy(code, function, sizeof code);
    nl_stub stub = nl_decode_stub(code, function);
    return stub.slot ? word_at(stub.slot) : function;
}

static uintptr_t callee_of(nl_call_instruction call)
{
    return call.slot ? word_at(call.slot) : past_stub(call.target);
}

static nl_call_instruction call_before(uintptr_t return_address)
{
    unsigned char code[NL_CALL_BYTES];
    uintptr_t start = return_address - sizeof code;
    return nl_safe_copy(code, start, sizeof code) == sizeof code ? nl_decode_call(code, start)
                                                                 : (nl_call_instruction){0};
}

uintptr_t nl_callee_before(uintptr_t return_address)
{
    return callee_of(call_before(return_address));
}

bool nl_may_follow_indirect_call(uintptr_t return_address)
{
    return call_before(return_address).may_be_indirect;
}

static bool is_within(uintptr_t function, size_t offset)
{
    return nl_cfi_row_at(function + offset).from_start == offset;
}

bool nl_may_jump_to(uintptr_t function, uintptr_t target)
{
    size_t size = nl_safe_copy(start_of_function, function, sizeof start_of_function);
    for (size_t at = 0; at + NL_CALL_BYTES <= size; at += NL_CODE_ALIGNMENT) {
        uintptr_t reached = nl_decode_jump(start_of_function + at, function + at);
        if ((reached == target || past_stub(reached) == target) && is_within(function, at))
            return true;
    }
    return false;
}

uintptr_t nl_first_call_of(uintptr_t function, uintptr_t target)
{
    size_t size = nl_safe_copy(start_of_function, function, sizeof start_of_function);
    for (size_t at = 0; at + NL_CALL_BYTES <= size; at += NL_CODE_ALIGNMENT) {
        size_t end = at + NL_CALL_BYTES;
        if (callee_of(nl_decode_call(start_of_function + at, function + at)) == target)
            return is_within(function, end - 1) ? function + end : 0;
    }
    return 0;
}

const void *nestlog_private_callee(const void *return_address)
{
    int their_errno = errno;
    nl_lock(); /* so that no fork leaves a child with the loader's lock */
    nl_libraries_refresh();
    uintptr_t callee = nl_safe_read_prepare() ? nl_callee_before((uintptr_t)return_address) : 0;
    nl_unlock();
    errno = their_errno;
    return nl_pointer_to(callee);
}
